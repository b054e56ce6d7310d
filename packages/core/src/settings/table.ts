// A table describes one kind of setting as data. The checks, the JSON schemas, the flags, the gRPC codec and the
// store all read it, so none of them has a list of its own. See "Adding an option" in docs/architecture.md.

export type Fields = Record<string, unknown>;

/** What a value may be. */
export type Shape =
  | { type: "name" | "boolean" | "instant" }
  | { type: "choice"; choices: readonly string[] }
  | { type: "integer"; min: number; max?: number }
  | { type: "number"; min: number; max: number }
  | { type: "duration"; minMs?: number; maxMs?: number; keepsFraction?: true }
  | ObjectShape
  | ListShape;

export interface ObjectShape {
  type: "object";
  fields: Table;
  /** The field that a bare value stands for, as `lock: "a"` stands for `lock: { key: "a" }`. */
  shorthand?: string;
  /** Turns another way of writing the value into its fields, and returns any other value as it is. */
  unwrap?(value: unknown): unknown;
  /** Applies the rules that span fields to `stored`, after each field has passed its own check. */
  finish?(stored: Fields, given: Fields, field: string): void;
}

export interface ListShape {
  type: "list";
  of: Setting;
  max: number;
  /** One item may stand in place of the list. It is then stored as one item. */
  orOne?: true;
  /** No two items may have the same `key` and `scope`. */
  hasDistinctKeys?: true;
}

export type Setting = Shape & {
  required?: true;
  /** What is stored when the setting is left out. */
  default?: string | number;
  /** Null takes the setting away. */
  nullable?: true;
  /** In a job's definition, it may be a function of the job's input. */
  fromInput?: true;
  /** It makes no sense for a job that recurs, so a schedule refuses it. */
  oneOff?: true;
  /** For the JSON schema. */
  description?: string;
  /** The flag is the setting's name in kebab case. A switch has no `value`, and null says that there is no flag. */
  flag?: { value?: string; help: string } | null;
};

/** A row for each field of `Options`, so that the type and its table cannot drift apart. */
export type SettingsOf<Options> = { [Name in keyof Options]-?: Setting & Required<Pick<Setting, "flag">> };

export type Row = Setting & {
  name: string;
  /** In a checked job and on the wire, a time is a number whose name ends in its unit: `timeoutMs`. */
  storedName: string;
};

export interface Table {
  rows: readonly Row[];
  names: readonly string[];
}

export function tableOf(settings: Record<string, Setting>): Table {
  const rows = Object.entries(settings).map(([name, setting]) => {
    const isTime = setting.type === "duration" || setting.type === "instant";
    return { ...setting, name, storedName: isTime ? `${name}Ms` : name };
  });
  return { rows, names: Object.keys(settings) };
}

export function rowsWhere(table: Table, isWanted: (row: Row) => unknown): Table {
  const rows = table.rows.filter(isWanted);
  return { rows, names: rows.map((row) => row.name) };
}
