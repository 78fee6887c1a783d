/** Starts, restarts and stops the server, and knows its state. Whatever a replaced server still says is ignored. */

import type { FileStatus } from "./protocol";

export interface Connection {
  start(): Promise<void>;
  /** Works in any state, makes a pending `start` fail, and never fails itself. */
  stop(): Promise<void>;
}

export interface ConnectionEvents {
  status(status: FileStatus): void;
  closed(): void;
}

export type Phase = { name: "starting" | "running" | "stopped" } | { name: "failed"; message: string };

export const FAILED_TO_START =
  "The server ended while starting. Read its log, or check the settings tablegen.serverPath and tablegen.pythonPath.";
const CRASHES_TOLERATED = 3;

export class Supervisor<Server extends Connection> {
  phase: Phase = { name: "stopped" };
  readonly statuses = new Map<string, FileStatus>();
  private generation = 0;
  private crashes = 0;
  private server: Server | undefined;
  private stopping: Promise<unknown> = Promise.resolve();
  private starting: Promise<void> = Promise.resolve();

  constructor(
    private readonly connect: (events: ConnectionEvents) => Promise<Server>,
    private readonly changed: () => void,
  ) {}

  restart(): Promise<void> {
    this.crashes = 0;
    return this.replace();
  }

  async stop(): Promise<void> {
    this.retire({ name: "stopped" });
    await this.stopping;
  }

  /** Waits for a start in progress, and for any that replaces it. */
  async ready(): Promise<Server> {
    while (this.phase.name === "starting") {
      await this.starting;
    }
    if (!this.server) {
      throw new Error(this.phase.name === "failed" ? this.phase.message : "The server is not running.");
    }
    return this.server;
  }

  private replace(): Promise<void> {
    // The start is registered before anyone hears of the new phase, since they may wait for it.
    const generation = this.generation + 1;
    this.starting = Promise.resolve().then(() => this.start(generation));
    this.retire({ name: "starting" });
    return this.starting;
  }

  private retire(phase: Phase): void {
    const server = this.server;
    this.generation += 1;
    this.server = undefined;
    this.stopping = Promise.all([this.stopping, server?.stop()]);
    this.statuses.clear();
    this.enter(phase);
  }

  private async start(generation: number): Promise<void> {
    const isCurrent = () => generation === this.generation;
    try {
      // Two clients can't overlap, since each registers the server's commands.
      await this.stopping;
      const server = await this.connect({
        status: (status) => isCurrent() && this.record(status),
        closed: () => isCurrent() && this.recover(),
      });
      if (!isCurrent()) {
        return;
      }
      this.server = server;
      await server.start();
      if (isCurrent()) {
        this.enter({ name: "running" });
      }
    } catch (error) {
      if (isCurrent()) {
        this.retire({ name: "failed", message: error instanceof Error ? error.message : String(error) });
      }
    }
  }

  private recover(): void {
    if (this.phase.name === "starting") {
      this.retire({ name: "failed", message: FAILED_TO_START });
    } else if (++this.crashes > CRASHES_TOLERATED) {
      this.retire({ name: "failed", message: "The server keeps ending. Its log may say why." });
    } else {
      void this.replace();
    }
  }

  private record(status: FileStatus): void {
    this.statuses.set(status.uri, status);
    this.changed();
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.changed();
  }
}
