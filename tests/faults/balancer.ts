import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

/** Gives each new connection to the next replica, alive or not. The caller may change `ports` as it goes. */
export async function startBalancer(ports: number[]) {
  let turn = 0;
  const server = createServer({ noDelay: true }, (socket) => {
    const replica = connect({ host: "127.0.0.1", port: ports[turn++ % ports.length], noDelay: true });
    pipeline(socket, replica, socket, () => {
      socket.destroy();
      replica.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: server.address().port, stop: () => server.close() };
}
