import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import type { FileStatus } from "../../src/protocol";
import { type ConnectionEvents, Supervisor } from "../../src/supervisor";

const IDLE: FileStatus = {
  uri: "file:///a.td",
  root: "/Root.td",
  release: 22,
  state: "idle",
  message: "",
  headers: null,
  backends: [],
  warnings: [],
  notes: [],
};

/** Starts and stops only when the test says so. */
class FakeServer {
  finishStart = () => {};
  finishStop = () => {};
  private failStart = (_error: Error) => {};
  wasStarted = false;

  constructor(readonly events: ConnectionEvents) {}

  start(): Promise<void> {
    this.wasStarted = true;
    return new Promise((resolve, reject) => {
      this.finishStart = resolve;
      this.failStart = reject;
    });
  }

  stop(): Promise<void> {
    this.failStart(new Error("stopped"));
    return new Promise((resolve) => {
      this.finishStop = resolve;
    });
  }
}

async function starting() {
  const servers: FakeServer[] = [];
  const supervisor = new Supervisor(
    async (events) => servers[servers.push(new FakeServer(events)) - 1] as FakeServer,
    () => {},
  );
  const newest = () => servers.at(-1) as FakeServer;
  /** Lets the newest server stop, and the one that replaces it start. */
  const finishReplacing = async () => {
    newest().finishStop();
    await settle();
    newest().finishStart();
    await settle();
  };
  void supervisor.restart();
  await settle();
  return { supervisor, servers, newest, finishReplacing };
}

async function running() {
  const world = await starting();
  world.newest().finishStart();
  await world.supervisor.ready();
  return world;
}

test("a status that comes before the start has finished is kept", async () => {
  const { supervisor, newest } = await starting();
  newest().events.status(IDLE);
  newest().finishStart();
  assert.equal(await supervisor.ready(), newest());
  assert.deepEqual(supervisor.statuses.get(IDLE.uri), IDLE);
});

test("a replaced server is no longer heard", async () => {
  const { supervisor, servers, newest, finishReplacing } = await running();
  const old = newest();
  old.events.status(IDLE);
  void supervisor.restart();
  assert.equal(supervisor.statuses.size, 0);
  await finishReplacing();
  newest().events.status(IDLE);
  old.events.status({ ...IDLE, state: "checking" });
  old.events.closed();
  await settle();
  assert.deepEqual([supervisor.phase.name, servers.length], ["running", 2]);
  assert.deepEqual(supervisor.statuses.get(IDLE.uri), IDLE);
});

test("two quick restarts start one server, and only after the old one has stopped", async () => {
  const { supervisor, servers, newest, finishReplacing } = await running();
  void supervisor.restart();
  void supervisor.restart();
  await settle();
  assert.equal(servers.length, 1);
  await finishReplacing();
  assert.equal(servers.filter((server) => server.wasStarted).length, 2);
  assert.equal(await supervisor.ready(), newest());
});

test("a command that waits for a start gets the server that replaces it", async () => {
  const { supervisor, servers, finishReplacing } = await starting();
  const waiting = supervisor.ready();
  void supervisor.restart();
  await finishReplacing();
  assert.equal(await waiting, servers[1]);
});

test("a server that crashes is replaced three times, and again on request", async () => {
  const { supervisor, newest, finishReplacing } = await running();
  for (let crash = 0; crash < 3; crash++) {
    newest().events.closed();
    await finishReplacing();
    assert.equal(supervisor.phase.name, "running");
  }
  newest().events.closed();
  await assert.rejects(supervisor.ready(), /keeps ending/);
  void supervisor.restart();
  await finishReplacing();
  assert.equal(supervisor.phase.name, "running");
});

test("a server that ends while starting is not tried again", async () => {
  const { supervisor, servers, newest, finishReplacing } = await starting();
  newest().events.closed();
  await finishReplacing();
  await assert.rejects(supervisor.ready(), /ended while starting/);
  assert.equal(servers.length, 1);
});

test("the reason why no server can start reaches the user", async () => {
  const supervisor = new Supervisor(
    () => Promise.reject(new Error("No Python")),
    () => {},
  );
  await supervisor.restart();
  assert.deepEqual(supervisor.phase, { name: "failed", message: "No Python" });
});
