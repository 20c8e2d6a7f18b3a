// What the game's server refuses, and that no client can hold the game up.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { suite, test } from "node:test";
import type { Link } from "../src/session/link";
import { connect, eventually, hostSite, openTab, scratchFolder, serve, socketUrl } from "./harness";

function statusOf(url: string, headers: Record<string, string> = {}) {
  return new Promise<number | undefined>((resolve, reject) => {
    get(url, { headers }, (response) => resolve(response.resume().statusCode)).on("error", reject);
  });
}

async function expectRunning(link: Link) {
  const { now } = await link.ask("world");
  await eventually(async () => assert.ok((await link.ask("world")).now > now + 300_000));
}

// Together, because the last one spends its time waiting.
suite("the server", { concurrency: true }, () => {
  test("a request without the token, from another origin or for another host is refused", async (t) => {
    const url = await serve(t, "meadow", "--studio");
    const { origin, port, search } = new URL(url);
    const wrongToken = url.replace(/.$/, (digit) => (digit === "0" ? "1" : "0"));
    assert.equal(await statusOf(url), 200);
    assert.equal(await statusOf(url, { Origin: origin }), 200);
    assert.equal(await statusOf(`${origin}/rabbit.brain${search}`), 404);
    for (const refused of [
      `${origin}/`,
      `${origin}/bramble.wasm`,
      `${origin}/?token=`,
      wrongToken,
      `${url}0`,
    ]) {
      assert.equal(await statusOf(refused), 403, refused);
      await assert.rejects(connect(t, refused.replace("/bramble.wasm", "/?")));
    }
    const strangers: Record<string, string>[] = [
      { Origin: "http://example.test" },
      { Origin: "null" },
      { Origin: "http://127.0.0.1:1" },
      { Host: `example.test:${port}` },
    ];
    for (const headers of strangers) {
      assert.equal(await statusOf(url, headers), 403);
      await assert.rejects(connect(t, url, { headers }), JSON.stringify(headers));
    }
    await assert.rejects(connect(t, `${origin}/?no=token`));
    await expectRunning((await connect(t, url, { origin })).link);
  });

  test("in a browser, a page from another origin cannot open the socket even with the token", async (t) => {
    const url = await serve(t, "meadow", "--studio");
    const page = await openTab(t);
    const opens = async (from: string) => {
      await page.goto(from);
      return page.evaluate(
        (address) =>
          new Promise((resolve) =>
            Object.assign(new window.WebSocket(address), {
              onopen: () => resolve(true),
              onerror: () => resolve(false),
            }),
          ),
        socketUrl(url),
      );
    };
    assert.equal(await opens(new URL(await hostSite(t)).origin), false);
    assert.equal(await opens(url), true);
  });

  test("a draft imports brains from its own folder, and nothing else", async (t) => {
    const outer = scratchFolder(t);
    const folder = `${outer}/brains`;
    mkdirSync(folder);
    writeFileSync(`${folder}/main.brain`, "tree main { idle }\n");
    for (const path of ["brains/beside.brain", "brains/notes.txt", "outside.brain"])
      writeFileSync(`${outer}/${path}`, "task rest\n");
    symlinkSync(`${outer}/outside.brain`, `${folder}/link.brain`);
    const { link } = await connect(
      t,
      await serve(t, "bramble", "studio", "--no-open", `${folder}/main.brain`),
    );
    const messageFor = async (path: string) => {
      const text = `import "${path}"\ntree main { rest }\n`;
      return (await link.ask("check", [0, "-", 0, text.length], text)).diagnostics[0]?.message;
    };
    assert.equal(await messageFor("nowhere/../beside.brain"), undefined);
    for (const path of ["../outside.brain", `${outer}/outside.brain`, "link.brain", "notes.txt"])
      assert.match((await messageFor(path)) ?? "", /not find|cannot/, path);
    await assert.rejects(link.ask("read", [2]), /no file of that number/);
  });

  test("the game goes on past clients that babble, never read or send too much", async (t) => {
    const url = await serve(t, "meadow", "--studio");
    const [good, babbler, deaf, greedy] = [
      await connect(t, url),
      await connect(t, url),
      await connect(t, url),
      await connect(t, url),
    ];
    await assert.rejects(connect(t, url));
    deaf.socket.pause();
    for (let count = 0; count < 2000; count++) {
      babbler.socket.send(Buffer.from([count % 251, 10, 48, 32, 255, 0]));
      deaf.socket.send("0 builtins\n".repeat(16));
    }
    greedy.socket.send(Buffer.alloc(9 << 20));
    await once(greedy.socket, "close");
    await expectRunning(good.link);
    const long = `# ${"x".repeat(300_000)}\n`;
    good.socket.send(`${long.length} format\n${long.slice(0, 1000)}`, { fin: false });
    good.socket.send(long.slice(1000));
    const [reply] = (await once(good.socket, "message")) as [ArrayBuffer];
    assert.deepEqual(JSON.parse(Buffer.from(reply).toString()), [{ text: long }]);
  });

  test("a client that pauses the game and then falls silent is dropped, and the game resumes", async (t) => {
    const url = await serve(t, "meadow", "--studio");
    const { socket, link } = await connect(t, url, { autoPong: false });
    await link.ask("pause");
    assert.equal((await link.ask("world")).isPaused, true);
    await once(socket, "close");
    await expectRunning((await connect(t, url)).link);
  });
});
