// Starts the app.
import { render } from "preact";
import { App } from "./App";
import { StudioContext } from "./session/context";
import { guest, home, progress, start } from "./workspace";

function Root() {
  if (!home.value)
    return (
      <p class="empty" role="status">
        {progress}
      </p>
    );
  const studio = guest.value?.studio ?? home.value;
  return (
    <StudioContext.Provider key={studio} value={studio}>
      <App />
    </StudioContext.Provider>
  );
}

addEventListener("beforeunload", (event) => {
  const projects = [home.value?.project, guest.value?.studio.project];
  if (projects.some((one) => one?.changed.value.length || one?.host.storage.failed.value.length))
    event.preventDefault();
});
render(<Root />, document.body.appendChild(document.createElement("div")));
start().catch((error: Error) => (progress.value = error.message));
