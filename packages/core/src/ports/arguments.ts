// What several of a store's roles take.

/** The caller's open transaction: a `pg` client, or one of the store's adapters. */
export interface Transaction {
  query(text: string, values: unknown[]): Promise<{ rows: unknown[] }>;
}

export interface StorePage {
  after?: string;
  limit: number;
}
