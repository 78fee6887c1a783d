/** The server as the commands see it. */

import type * as vscode from "vscode";
import type { ServerConnection } from "./connection";
import type { Commands } from "./protocol";
import type { Supervisor } from "./supervisor";

export const COMMAND_PREFIX = "td-lsp.";

export type Ask = <Name extends keyof Commands>(
  name: Name,
  argument: Commands[Name][0],
  token?: vscode.CancellationToken,
) => Promise<Commands[Name][1]>;

export function askThrough(supervisor: Supervisor<ServerConnection>): Ask {
  return async (name, argument, token) => {
    const connection = await supervisor.ready();
    return (await connection.execute(COMMAND_PREFIX + name, argument, token)) as Commands[typeof name][1];
  };
}
