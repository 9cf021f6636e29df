/** Stores the value as the newest, and drops the oldest once there are more than `kept`. */
export function keepRecent<Key, Value>(store: Map<Key, Value>, key: Key, value: Value, kept: number): Value {
  store.delete(key);
  store.set(key, value);
  if (store.size > kept) store.delete([...store.keys()][0]);
  return value;
}
