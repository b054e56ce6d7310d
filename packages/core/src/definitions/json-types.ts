type NotJson =
  | Date
  | bigint
  | symbol
  | RegExp
  | ReadonlyMap<unknown, unknown>
  | ReadonlySet<unknown>
  | ArrayBuffer
  | ArrayBufferView
  | ((...args: never) => unknown);

/**
 * `true` when a type has a part that JSON cannot carry, and otherwise `never`. A part that may also be any string has
 * a form that works, which covers `unknown` and `any` too. The depth is bounded because a type may contain itself.
 */
export type HasNonJson<Type, Depth extends unknown[] = []> = string extends Type
  ? never
  : Depth["length"] extends 6
    ? never
    : Type extends string | number | boolean
      ? never
      : Type extends NotJson
        ? true
        : Type extends readonly (infer Item)[]
          ? HasNonJson<Item, [...Depth, 0]>
          : Type extends object
            ? { [Key in keyof Type]-?: HasNonJson<Type[Key], [...Depth, 0]> }[keyof Type]
            : never;
