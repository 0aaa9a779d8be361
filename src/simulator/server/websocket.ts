import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';

const LOOK_EVERY_MS = 100;

/** Accepts an upgrade, and sends whatever `news` gives until the other end goes. */
export async function serveSocket({ req }: ServerResponse, news: () => Promise<unknown[]>) {
  const { WebSocketServer } = await import('ws');
  const server = new WebSocketServer({ noServer: true });
  const socket = await new Promise<WebSocket>((resolve) =>
    server.handleUpgrade(req, req.socket, Buffer.alloc(0), resolve),
  );
  socket.on('error', () => socket.terminate());
  while (socket.readyState === socket.OPEN) {
    for (const message of await news()) {
      socket.send(typeof message === 'string' ? message : JSON.stringify(message));
    }
    await sleep(LOOK_EVERY_MS, undefined, { ref: false });
  }
}
