import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export interface ConnectionCounts {
  /** Accepted since the start. */
  total: number;
  open: number;
  /** The most that were open at once. */
  peak: number;
}

const HOST = '127.0.0.1';

/** A loopback port that can refuse connections and open again under the same number. */
export class Port {
  number = 0;
  readonly connections: ConnectionCounts = { total: 0, open: 0, peak: 0 };
  readonly #sockets = new Set<Socket>();
  readonly #server;
  #reservation: Socket | undefined;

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
    this.#reservation?.destroy();
    await once(this.#server.listen(this.number, HOST), 'listening');
    this.number = (this.#server.address() as AddressInfo).port;
  }

  /**
   * Stops listening. A connection of our own stays open on the port, or the system could hand the
   * number to another program, which would then get the requests meant for a dead controller.
   */
  async refuse(): Promise<void> {
    if (!this.#server.listening) return;
    const closed = this.close();
    const stub = createServer((socket) => socket.on('error', () => socket.destroy()).resume());
    await once(stub.listen(this.number, HOST), 'listening');
    const reservation = connect(this.number, HOST).on('error', () => reservation.destroy());
    this.#reservation = reservation;
    await once(stub, 'connection');
    stub.close();
    await closed;
  }

  async close(): Promise<void> {
    this.#reservation?.destroy();
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), 'close');
    this.disconnect();
    await closed;
  }

  disconnect(): void {
    for (const socket of this.#sockets) socket.destroy();
  }
}
