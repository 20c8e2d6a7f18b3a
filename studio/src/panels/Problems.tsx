// The list of errors and warnings.
import { useSignal } from "@preact/signals";
import { useStudio } from "../session/context";
import { showInText } from "../text/TextView";
import { baseName, counted } from "../words";

/** Errors are listed as they come; warnings alone wait to be asked for. */
export function Problems() {
  const studio = useStudio();
  const showsAll = useSignal(false);
  const all = studio.problems.value;
  const errors = all.filter(({ severity }) => severity === "error");
  if (all.length === 0) return null;
  const isOpen = showsAll.value || studio.view.value === "Text";
  return (
    <section class="problems">
      <h2>
        Problems
        {errors.length > 0 && <span class="error">{counted(errors.length, "error")}</span>}
        {all.length > errors.length && (
          <button
            class="plain warning"
            aria-expanded={isOpen}
            onClick={() => (showsAll.value = !showsAll.value)}
          >
            {counted(all.length - errors.length, "warning")} {isOpen ? "▾" : "▸"}
          </button>
        )}
      </h2>
      <ul aria-label="Problems">
        {(isOpen ? all : errors).map((problem) => {
          const { severity, file, line, column, message, hint } = problem;
          return (
            <li>
              <button class="plain" onClick={() => file && showInText(studio, problem)}>
                <b class={severity}>{severity}</b> {baseName(file)}
                {line > 0 && `:${line}:${column}`} {message} <span class="faint">{hint}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
