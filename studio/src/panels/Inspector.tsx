// The panel on the right, for the chosen agent and node.
import { targetsFrom } from "../picture/graphs";
import { rewrite, setTarget } from "../picture/stateGestures";
import type { Branch } from "../picture/tree";
import { useStudio } from "../session/context";
import { showInText } from "../text/TextView";
import { baseName } from "../words";
import { Breakpoints, Force } from "./Breakpoints";
import { TextField, ValueField } from "./fields";
import { Variables } from "./Variables";
import { Why } from "./Why";

function NodeText({ node }: { node: Branch }) {
  const studio = useStudio();
  const { span, id } = node;
  const place = `${baseName(node.file)}:${node.line}`;

  return (
    <section>
      <h2>
        Node{" "}
        {span ? (
          <button class="plain link push" onClick={() => showInText(studio, node)}>
            {place}
          </button>
        ) : (
          <span class="faint push">{place}</span>
        )}
      </h2>
      {span?.item.isNode ? (
        <TextField
          id="node-head"
          label="Arguments and label"
          isSource
          value={span.source.head(span.item)}
          onCommit={(head) => studio.edit(rewrite(id, head))}
        />
      ) : (
        <code>{node.text}</code>
      )}
      {span?.item.target && node.kind !== "goto" && (
        <div class="fields">
          <div>
            Goes to
            <ValueField
              of={{ name: "Goes to", type: "", members: targetsFrom(node) }}
              value={span.item.target}
              onCommit={(target) => studio.edit(setTarget(id, target))}
            />
          </div>
        </div>
      )}
    </section>
  );
}

/** What the game had done with the agent, at the moment on show. */
function Heading() {
  const { watch, at, hello } = useStudio();
  const [frame, agent] = [watch.frame.value, watch.agent.value];
  const isNow = at.value === undefined && hello.hasWorld;
  const time = frame?.at ?? 0;
  const chips = {
    gone: isNow ? frame && !agent : watch.wasLastMarked("remove", "start", time),
    "stopped by the game": isNow ? agent?.isStopped : watch.wasLastMarked("stop", "start", time),
    "paused by the game": isNow ? agent?.isPaused : watch.wasLastMarked("pause", "resume", time),
  };
  return (
    <h1 class="toolbar">
      {frame?.name ?? "No agent"}{" "}
      {Object.entries(chips).map(([text, holds]) => holds && <span class="chip">{text}</span>)}
    </h1>
  );
}

export function Inspector() {
  const studio = useStudio();
  const [node, id, agent] = [studio.node.value, studio.watch.id.value, studio.watch.agent.value];
  return (
    <aside class="panel inspector" aria-label="Inspector">
      <Heading />
      {node && <NodeText key={node.id} node={node} />}
      {id && <Why />}
      {id && agent && (
        <div key={id}>
          {node?.key && node.above && <Force nodeKey={node.key} agent={id} />}
          <Breakpoints nodeKey={node?.key} agent={id} />
          <Variables id={id} agent={agent} />
        </div>
      )}
    </aside>
  );
}
