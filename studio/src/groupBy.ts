// Map.groupBy, which Node 20 lacks.
export function groupBy<T, Name>(things: T[], nameOf: (thing: T) => Name): Map<Name, T[]> {
  const groups = new Map<Name, T[]>();
  for (const thing of things) {
    if (!groups.get(nameOf(thing))?.push(thing)) groups.set(nameOf(thing), [thing]);
  }
  return groups;
}
