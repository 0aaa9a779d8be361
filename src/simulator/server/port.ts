import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';

export interface ConnectionCounts {
  /** Accepted since the start. */
  total: number;
  open: number;
  /** The most that were open at once. */
  peak: number;
}

/** A loopback port that can be closed and opened again under the same number. */
export class Port {
  number = 0;
  readonly connections: ConnectionCounts = { total: 0, open: 0, peak: 0 };
  readonly #sockets = new Set<Socket>();
  readonly #server;

  constructor(accept: (socket: Socket) => void) {
    this.#server = createServer({ noDelay: true }, (socket) => {
      this.#sockets.add(socket);
      this.connections.total++;
      this.connections.open++;
      this.connections.peak = Math.max(this.connections.peak, this.connections.open);
      socket.on('error', () => socket.destroy());
      socket.on('close', () => {
        this.#sockets.delete(socket);
        this.connections.open--;
      });
      accept(socket);
    });
  }

  async open(): Promise<void> {
    if (this.#server.listening) return;
    await once(this.#server.listen(this.number, '127.0.0.1'), 'listening');
    this.number = (this.#server.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), 'close');
    this.disconnect();
    await closed;
  }

  disconnect(): void {
    for (const socket of this.#sockets) socket.destroy();
  }
}
