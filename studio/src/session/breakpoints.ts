// The breakpoints of the agent on show.
import { ANY_AGENT, type BreakOn, type Breakpoint, type Named, type Spot } from "./protocol";
import type { Studio } from "./studio";

export const BREAK_WORDS: Record<BreakOn, string> = {
  start: "starts",
  end: "ends",
  interrupt: "is interrupted",
  try: "is tried and fails",
};

export type Wanted = Pick<Breakpoint, "key" | "when" | "agent">;

export const isForAgent = ({ watch }: Studio, { tree, agent }: Spot & Named): boolean =>
  tree === watch.agent.value?.tree && (agent === ANY_AGENT || agent === watch.id.value);

export const breakpointsAt = (studio: Studio, key: string): Breakpoint[] =>
  (studio.world.value?.breakpoints ?? []).filter(
    (point) => point.key === key && isForAgent(studio, point),
  );

export const hasBreakpoint = (studio: Studio, { key, when, agent }: Wanted): boolean =>
  breakpointsAt(studio, key).some((point) => point.when === when && point.agent === agent);

export function setBreakpoint(
  studio: Studio,
  { key, when, agent, tree = studio.watch.agent.value?.tree ?? 0 }: Wanted & { tree?: number },
  isOn: boolean,
  condition = "",
): Promise<void> {
  return studio.command("break", [tree, key, when, agent, Number(isOn)], isOn ? condition : "");
}
