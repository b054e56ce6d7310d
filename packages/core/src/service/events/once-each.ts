/** Streams are handed the same event objects, so a port that wraps its encoder in this encodes each event once. */
export function onceEach<Event extends object, Encoded>(
  encode: (event: Event) => Encoded,
): (event: Event) => Encoded {
  const known = new WeakMap<Event, Encoded>();
  return (event) => {
    let encoded = known.get(event);
    if (encoded === undefined) {
      encoded = encode(event);
      known.set(event, encoded);
    }
    return encoded;
  };
}
