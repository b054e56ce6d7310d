import { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire";
import { EvenkeelError, limits, type Size } from "@evenkeel/core";
import { WorkerSize } from "../generated/evenkeel/v1/worker.js";

/** gRPC's usual limit on a message. */
const maxFrameBytes = 4 * 1024 * 1024;
/** More than the tags, lengths and numbers of any message. */
const messageOverheadBytes = 128;
/** Twice what `split` can put in a frame. Without it, 4 MiB of empty messages would be two million objects. */
const maxFrameMessages = 50_000;

/** Cuts a frame's messages into runs of at most `limits.frameBytes`. There is always one run. */
export function split<Message>(messages: Message[], textBytes: (message: Message) => number): Message[][] {
  let run: Message[] = [];
  const runs = [run];
  let runBytes = 0;
  for (const message of messages) {
    const bytes = messageOverheadBytes + textBytes(message);
    if (runBytes + bytes > limits.frameBytes && run.length > 0) {
      run = [];
      runs.push(run);
      runBytes = 0;
    }
    run.push(message);
    runBytes += bytes;
  }
  return runs;
}

/** No less than the text's length in UTF-8, and cheap for short text. */
export function bytesOf(text: string | undefined): number {
  if (text === undefined) return 0;
  return text.length < 256 ? text.length * 3 : Buffer.byteLength(text);
}

export function writeFrame(write: (writer: BinaryWriter) => BinaryWriter): Buffer {
  const bytes = write(new BinaryWriter()).finish();
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function readFrame<Frame>(bytes: Buffer, read: (reader: BinaryReader) => Frame): Frame {
  if (bytes.length > maxFrameBytes) {
    const message = `A frame must be at most ${maxFrameBytes} bytes long, but got ${bytes.length}.`;
    throw new EvenkeelError("too_large", message, { field: "frame" });
  }
  try {
    checkFieldCount(bytes);
    return read(new FrameReader(bytes));
  } catch (error) {
    if (error instanceof EvenkeelError) throw error;
    throw new EvenkeelError("invalid_input", "The stream carried bytes that are not a frame.", {
      field: "frame",
      cause: error,
    });
  }
}

function checkFieldCount(bytes: Buffer): void {
  if (bytes.length <= 2 * maxFrameMessages) return;
  const reader = new BinaryReader(bytes);
  for (let fields = 0; reader.pos < reader.len; fields++) {
    if (fields > maxFrameMessages) {
      const message = `A frame must hold at most ${maxFrameMessages} messages.`;
      throw new EvenkeelError("too_large", message, { field: "frame" });
    }
    const [field, wireType] = reader.tag();
    reader.skip(wireType, field);
  }
}

/** Reads text straight from the buffer: it is faster than a TextDecoder, and keeps a leading U+FEFF. */
class FrameReader extends BinaryReader {
  constructor(private readonly source: Buffer) {
    super(source);
  }

  override string(): string {
    const length = this.uint32();
    const start = this.pos;
    this.pos += length;
    if (this.pos > this.len) throw new RangeError("The text runs past the end of the frame.");
    return this.source.toString("utf8", start, this.pos);
  }
}

export const wireSizes: Record<Size, WorkerSize> = {
  sm: WorkerSize.SM,
  md: WorkerSize.MD,
  lg: WorkerSize.LG,
};

export function sizeOf(size: WorkerSize): Size {
  if (size === WorkerSize.SM) return "sm";
  if (size === WorkerSize.MD) return "md";
  if (size === WorkerSize.LG) return "lg";
  throw new EvenkeelError("invalid_input", `size must be SM, MD or LG, but got ${size}.`, { field: "size" });
}
