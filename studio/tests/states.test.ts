// A state graph, edited on its picture.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { button, nodeField, rehearse } from "./harness";

const DOOR = `event knock

graph door {
  # It starts shut.
  state shut {
    on(knock) -> open  # at once
  }
  state open
}
`;

const state = (page: Page, name: string) =>
  page.getByRole("button", { name: new RegExp(`^${name}, `) });

async function dragOnto(page: Page, from: Locator, to: Locator | { x: number; y: number }) {
  await from.hover();
  await page.mouse.down();
  const box = "x" in to ? { ...to, width: 0, height: 0 } : await to.boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
  await page.mouse.up();
}

test("states are added, nested, renamed and deleted, and transitions drawn and changed", async (t) => {
  const { page, saved } = await rehearse(t, { "door.brain": DOOR });
  const save = async (text: string) => {
    await button(page, "Save").click();
    await saved(text);
    await page.getByText(/^Saved/).waitFor();
  };
  await button(page, "States").click();
  await button(page, "State…").click();
  await page.getByLabel("Name", { exact: true }).fill("ajar");
  await page.keyboard.press("Enter");
  await dragOnto(page, page.getByTitle("Drag a transition from ajar"), state(page, "shut"));
  await page.getByLabel("Trigger").fill("after(5min)");
  await page.keyboard.press("Enter");
  await button(page, "after(5min)").waitFor();
  await dragOnto(page, button(page, "on(knock)"), state(page, "ajar"));
  await page.getByRole("button", { name: "on(knock)", exact: true, pressed: true }).waitFor();
  await button(page, "after(5min)").click();
  await nodeField(page).fill("on(knock, if: true)");
  await page.keyboard.press("Enter");
  await button(page, "on(knock, if: true)").waitFor();
  await dragOnto(page, state(page, "ajar"), state(page, "open"));
  await page.locator(".frame").waitFor();
  await state(page, "ajar").click();
  await nodeField(page).fill("state wide");
  const nested = `event knock

graph door {
  # It starts shut.
  state shut {
    on(knock) -> wide  # at once
  }
  state open {
    state wide {
      on(knock, if: true) -> shut
    }
  }
}
`;
  await save(nested);
  await button(page, "Post knock").click();
  await button(page, "wide, running").waitFor();

  const picture = await page.getByRole("group", { name: "States" }).boundingBox();
  await dragOnto(page, state(page, "wide"), { x: (picture?.x ?? 0) + 5, y: (picture?.y ?? 0) + 5 });
  await page.locator(".frame").waitFor({ state: "detached" });
  await button(page, "First").click();
  await page.locator(".state", { hasText: /wide\s+first/ }).waitFor();
  await state(page, "shut").click();
  await page.keyboard.press("Delete");
  await save("event knock\n\ngraph door {\n  state wide {\n  }\n  state open {\n  }\n}\n");
});
