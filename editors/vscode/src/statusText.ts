/** Words the status item. */

import * as path from "node:path";
import type { FileStatus } from "./protocol";
import type { Phase } from "./supervisor";

export interface StatusText {
  text: string;
  tooltip: string;
  isError: boolean;
}

const BUSY = "$(sync~spin)";
const STATES: Record<FileStatus["state"], { icon: string; meaning: string }> = {
  loading: { icon: BUSY, meaning: "Loading" },
  checking: { icon: BUSY, meaning: "Checking" },
  idle: { icon: "$(check)", meaning: "Up to date" },
  failed: { icon: "$(error)", meaning: "Failed" },
};

export function describeStatus(phase: Phase, status: FileStatus | undefined): StatusText {
  if (phase.name === "failed") {
    return { text: "$(error) TableGen", tooltip: phase.message, isError: true };
  }
  if (!status) {
    const isStarting = phase.name === "starting";
    return {
      text: isStarting ? `${BUSY} TableGen` : "TableGen",
      tooltip: `The server is ${phase.name}`,
      isError: false,
    };
  }
  const { meaning } = STATES[status.state];
  const icon = status.state === "idle" && status.warnings.length > 0 ? "$(warning)" : STATES[status.state].icon;
  const checked = status.state !== "failed" && `Checks: ${["the language", ...status.backends].join(", ")}`;
  const places = [checked, `Root: ${status.root}`, status.headers && `Headers: ${status.headers.path}`];
  const about = [...places, status.server && `Server: td-lsp ${status.server}`];
  // In a status item, `$(name)` is an icon.
  const root = path.basename(status.root).replaceAll("$(", "\\$(");
  return {
    text: `${icon} ${root} · LLVM ${status.release}${unusualHeaders(status)}`,
    tooltip: [meaning, status.message, ...status.warnings, ...status.notes, ...about].filter(Boolean).join("\n"),
    isError: status.state === "failed",
  };
}

/** Names the headers if they are the machine's, or not of the release whose rules apply. */
function unusualHeaders({ headers, release }: FileStatus): string {
  if (!headers || (!headers.installed && (headers.release ?? release) === release)) {
    return "";
  }
  return ` · ${headers.installed ? "installed " : ""}headers of ${headers.release ?? "an unknown release"}`;
}
