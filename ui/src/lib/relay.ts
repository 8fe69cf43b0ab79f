/** Passes each value to whoever listens at that moment. */
export function relay<T>() {
  const listeners = new Set<(value: T) => void>();
  return {
    send: (value: T) => [...listeners].forEach((listener) => listener(value)),
    subscribe: (listener: (value: T) => void) => {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
