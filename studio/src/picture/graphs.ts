// The state graphs within a tree.
import { ancestors, isState, type Branch } from "./tree";

export const holdsStates = (branch: Branch): boolean => branch.children.some(isState);

export const graphOf = (branch: Branch): Branch | undefined =>
  [branch, ...ancestors(branch)].find((above) => !isState(above) && holdsStates(above));

function statesOf(branch: Branch): Branch[] {
  return branch.children.filter(isState).flatMap((state) => [state, ...statesOf(state)]);
}

/** A state, or a graph. */
export const ownsHandlers = (branch: Branch): boolean => isState(branch) || holdsStates(branch);

/** What a transition from there may be written to go to. */
export const targetsFrom = (branch: Branch): string[] => [
  ...statesOf(graphOf(branch) ?? branch).map(({ name }) => name),
  "success",
  "failure",
];
