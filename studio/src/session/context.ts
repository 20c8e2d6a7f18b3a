// How a view reaches the session that it shows.
import { createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import type { Studio } from "./studio";

export const StudioContext = createContext<Studio>(undefined as never);
export const useStudio = (): Studio => useContext(StudioContext);

/** Repeats `work` while the view is on show. `isCurrent` turns false once `inputs` change. */
export function useRepeat(
  period: number,
  work: (isCurrent: () => boolean) => Promise<unknown>,
  inputs: unknown[],
): void {
  const { loops } = useStudio();
  useEffect(() => {
    let isCurrent = true;
    const stop = loops.repeat(period, () => work(() => isCurrent));
    return () => {
      isCurrent = false;
      stop();
    };
  }, inputs);
}
