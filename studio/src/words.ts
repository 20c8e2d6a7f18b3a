// Times, counts and names as text.
export const seconds = (time: number): string => `${(time / 1e6).toFixed(2)} s`;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const namesOf = (things: { name: string }[]): string =>
  things.map(({ name }) => name).join(", ");
