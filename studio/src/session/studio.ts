// One session as the views see it: what is chosen, and what is on show.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { Matcher, isSameTree } from "../picture/matching";
import { buildTree, type Branch } from "../picture/tree";
import { edit, type Gesture } from "../project/editing";
import { listProblems } from "../project/problems";
import { Project } from "../project/project";
import type { DraftStorage } from "../project/storage";
import { Queue } from "../queue";
import { editorExtensions } from "../text/extensions";
import { update } from "../update";
import { unlessRefused, type Link } from "./link";
import { Loops } from "./loops";
import { PROTOCOL, type AgentRow, type Replies } from "./protocol";
import { Watch } from "./watch";

/** Each refresh has the game copy one agent's record. bench/studio.c asks at the same rates. */
const REFRESH_MS = 200;
const TIMELINE_EVERY = 2;
const FILES_MS = 1000;
/** So many agents are recorded from the start, to have a past when they are first chosen. */
const RECORDED_AHEAD = 48;

export type View = "Tree" | "States" | "Text" | "Crowd" | "Meadow" | "Colony";

/** A field that holds text which has not been taken yet. */
export interface OpenField {
  /** It is a part of the brain's text, so a save must have it. */
  isSource: boolean;
  commit(): Promise<unknown>;
}

export interface Opening {
  link: Link;
  storage: DraftStorage;
  /** The game runs in this page, and ends with it. */
  ownsGame: boolean;
  recording?: Uint8Array;
}

export class Studio {
  readonly view = signal<View>("Tree");
  readonly agentId = signal<string | undefined>(undefined);
  /** The moment on show; undefined is the present. */
  readonly at = signal<number | undefined>(undefined);
  readonly world = signal<Replies["world"] | undefined>(undefined);
  readonly notice = signal({ text: "", isProblem: false });
  readonly failure = signal("");
  /** Rises each time that a node is chosen, even the same one, so that views can bring it back. */
  readonly choices = signal(0);
  readonly openFields = new Set<OpenField>();
  readonly loops = new Loops(REFRESH_MS, (error) => (this.failure.value = error.message));
  readonly project: Project;
  readonly watch: Watch;

  /** A node of the draft is known by its id, and one that the game names by its key. */
  private readonly selection = signal<{ id?: string; key?: string }>({});
  private readonly matcher = new Matcher();
  private readonly refreshes = new Queue();
  private readonly stops: (() => void)[] = [];
  private hitsFollowed = 0;
  private wantsPause?: { value: boolean };

  readonly liveTree = computed(() =>
    this.world.value?.trees.find(({ id }) => id === this.watch.agent.value?.tree),
  );
  /** The draft's tree, unless there is none or the moment on show had another tree. */
  private readonly draft = computed(() => {
    const { shown, latest } = this.watch;
    const drawing = this.project.compiler.drawing.value;
    const isOwn = drawing !== undefined && drawing.subject.name === this.liveTree.value?.name;
    return isOwn && shown.value.shape === latest.value.shape ? drawing : undefined;
  });
  readonly showsDraft = computed((): boolean => this.draft.value !== undefined);
  readonly differsFromGame = computed(
    (): boolean =>
      this.draft.value !== undefined &&
      !isSameTree(this.draft.value.nodes, this.watch.latest.value.nodes),
  );
  readonly tree = computed(() => {
    if (!this.draft.value) return this.watch.shownTree.value;
    const keys = this.matcher.match(this.draft.value.nodes, this.watch.latest.value.nodes);
    return buildTree(this.draft.value.nodes, (id) => keys.get(id));
  });
  readonly node = computed((): Branch | undefined => {
    const [{ id, key }, { byId, byKey }] = [this.selection.value, this.tree.value];
    return id !== undefined && this.showsDraft.value ? byId.get(id) : byKey.get(key);
  });
  readonly problems = computed(() => listProblems(this.project, this.world.value));

  private constructor(
    readonly link: Link,
    readonly hello: Replies["hello"],
    storage: DraftStorage,
    readonly tracks?: AgentRow[],
    readonly recording?: Uint8Array,
  ) {
    const say = (text: string) => this.say(text);
    this.project = new Project({ link, storage, say, extensionsFor: editorExtensions });
    this.watch = new Watch(link, hello.hasWorld);
  }

  static async open(opening: Opening): Promise<Studio> {
    const { link, recording } = opening;
    const hello = await link.ask("hello");
    if (hello.protocol !== PROTOCOL) {
      throw new Error(`The game speaks protocol ${hello.protocol}, and this app ${PROTOCOL}.`);
    }
    const tracks = recording && (await link.ask("open", [], recording)).agents;
    const studio = new Studio(link, hello, opening.storage, tracks, recording);
    studio.agentId.value = tracks?.[0]?.id;
    await studio.project.load(opening.ownsGame);
    studio.start();
    return studio;
  }

  private start(): void {
    const { project, loops } = this;
    let turn = 0;
    loops.repeat(REFRESH_MS, () => this.refresh(turn++ % TIMELINE_EVERY === 0));
    loops.repeat(FILES_MS, () => project.sync());
    const file = computed(() => this.liveTree.value?.file);
    const name = computed(() => this.liveTree.value?.name ?? "");
    this.stops.push(
      project.keepChecked((error) => this.failure.value || this.say(error.message, true)),
      effect(() => {
        void [file.value, name.value];
        untracked(() => {
          project.setSubject(file.value, name.value);
          // A breakpoint that chooses another agent must not take the text from under the cursor.
          if (!document.activeElement?.closest(".editor"))
            project.shownIndex.value = file.value ?? 0;
        });
      }),
      effect(() => {
        const node = this.node.value;
        if (node && this.showsDraft.value) update(this.selection, { id: node.id, key: node.key });
      }),
      effect(() => {
        if (project.changed.value.length > 0 && this.notice.peek().text.startsWith("Saved"))
          this.say("");
      }),
    );
  }

  /** The view of the game's world, if it is one that the app can draw. */
  get demo(): View | undefined {
    const { title, isRehearsal } = this.hello;
    return isRehearsal
      ? undefined
      : (["Meadow", "Colony"] as const).find((view) => view.toLowerCase() === title);
  }

  close(): void {
    for (const stop of this.stops) stop();
    this.loops.close();
    this.link.transport.close();
  }

  say(text: string, isProblem = false): void {
    this.notice.value = { text, isProblem };
  }

  /** For what the user asked for: a failure is shown to them. */
  attempt(work: Promise<unknown>): void {
    if (this.notice.peek().isProblem) this.say("");
    work.then(
      () => this.loops.hurry(),
      (error: Error) => this.say(error.message, true),
    );
  }

  /** Ends once what is on show has the request's effect. */
  async command(...request: Parameters<Link["ask"]>): Promise<void> {
    await this.link.ask(...request);
    await this.refresh(true);
  }

  /** What it makes becomes the chosen node, unless the designer has chosen another meanwhile. */
  async edit(gesture: Gesture, choosesResult = false): Promise<void> {
    const choices = this.choices.value;
    const id = await edit(this.project, gesture);
    if (choices !== this.choices.value) return;
    if (id !== undefined && choosesResult) this.selection.value = { id };
    this.loops.hurry();
  }

  async save(): Promise<void> {
    const { project } = this;
    const fields = [...this.openFields].filter(({ isSource }) => isSource);
    await Promise.all(fields.map((field) => field.commit())).catch((error: Error) => {
      throw new Error(`Nothing was saved. ${error.message}`);
    });
    // The game may have been started from another text than the files hold.
    const read = this.differsFromGame.value ? (this.draft.value?.outlines ?? []) : [];
    const isUnexplained = read.every(({ document }) => !document.isChanged.value);
    const present = read.map(({ document }) => document).filter((one) => !one.info.value.isMissing);
    await project.saving.save(isUnexplained ? present : []);
    await this.refresh(true);
  }

  choose(id: string): void {
    this.agentId.value = id;
    this.loops.hurry();
  }

  showInTree(agent: string, key: string): void {
    this.choose(agent);
    this.selectKey(key);
    this.view.value = "Tree";
  }

  select(branch: Branch | undefined): void {
    this.setSelection({ id: this.showsDraft.value ? branch?.id : undefined, key: branch?.key });
  }

  selectKey(key: string | undefined): void {
    this.setSelection({ key });
  }

  private setSelection(selection: { id?: string; key?: string }): void {
    batch(() => {
      this.selection.value = selection;
      this.choices.value++;
    });
    this.loops.hurry();
  }

  /** Looking back pauses the game, or the record would move on under the cursor. */
  scrub(at: number | undefined): void {
    if (at !== undefined && this.at.value === undefined && this.world.value)
      this.attempt(this.link.ask("pause"));
    this.at.value = at === undefined ? at : Math.max(0, Math.round(at));
    this.loops.hurry();
  }

  /** Goes by the latest press until the game has answered it, so that two presses cancel. */
  togglePause(): void {
    const pending = { value: !(this.wantsPause?.value ?? this.world.value?.isPaused) };
    this.wantsPause = pending;
    this.at.value = undefined;
    this.attempt(
      this.command(pending.value ? "pause" : "resume").finally(() => {
        if (this.wantsPause === pending) this.wantsPause = undefined;
      }),
    );
  }

  step(count: number): void {
    this.at.value = undefined;
    this.attempt(this.link.ask("step", [count]));
  }

  private refresh(withTimeline: boolean): Promise<unknown> {
    return this.refreshes.add(() =>
      unlessRefused(
        Promise.all([this.hello.hasWorld && this.refreshWorld(), this.refreshAgent(withTimeline)]),
      ),
    );
  }

  private async refreshWorld(): Promise<void> {
    const world = await this.link.ask("world");
    update(this.world, world);
    // What is being typed is for the agent on show, so that one stays until it is done.
    if (world.hit && world.hits !== this.hitsFollowed && this.openFields.size === 0) {
      this.hitsFollowed = world.hits;
      this.choose(world.hit.agent);
      this.selectKey(world.hit.key);
    }
    if (this.agentId.value === undefined && world.agents > 0) {
      const [first, rabbits] = await Promise.all([
        this.link.ask("agents", [0, RECORDED_AHEAD]),
        this.demo === "Meadow" ? this.link.ask("agents", [0, 1], "rabbit") : undefined,
      ]);
      const ids = first.agents.map(({ id }) => id);
      await this.link.ask("record", ids);
      this.agentId.value ??= rabbits?.agents[0]?.id ?? ids[0];
      await this.refreshAgent(true);
    }
  }

  private async refreshAgent(withTimeline: boolean): Promise<void> {
    const [id, at] = [this.agentId.value, this.at.value];
    if (id === undefined) return;
    const isKnown = await this.watch.refresh(
      { id, at, key: this.node.value?.key },
      withTimeline || (this.world.value?.isPaused ?? false),
      () => id === this.agentId.value && at === this.at.value,
    );
    if (!isKnown && id === this.agentId.value) this.agentId.value = undefined;
  }
}
