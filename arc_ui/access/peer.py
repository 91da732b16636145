"""Which account holds the other end of a connection within this computer. Only Linux says."""

import socket
import struct
import sys

Address = tuple[str, int]

# See sock_diag(7). /proc/net/tcp tells the same, but takes milliseconds to read, and a page is many requests.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _ESTABLISHED, _ANY = 4, 20, 1, 1, 0xFFFFFFFF
_QUESTION = struct.Struct("=IHH8x BB2xI 36s4xII")  # header; family, protocol, states; the socket
_ANSWER = struct.Struct("=4xH10x xB2x 48x 12xI")  # message type; state; user id


def account_of(client: Address, server: Address) -> int | None:
    """The user id that holds the socket from `client` to `server`, or None if the kernel does not know."""
    if sys.platform != "linux":
        return None
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.connect((0, 0))  # so that nothing else can answer
            kernel.send(_question(client, server))
            kind, state, account = _ANSWER.unpack_from(kernel.recv(4096, socket.MSG_DONTWAIT))
    except (OSError, struct.error):
        return None
    # A socket that was closed lingers as root's, and one that is gone is answered by a listener on its port.
    return account if (kind, state) == (_SOCK_DIAG_BY_FAMILY, _ESTABLISHED) else None


def accounts_are_known() -> bool:
    """Whether `account_of` works here. Some sandboxes look like Linux and do not answer."""
    if sys.platform != "linux":
        return False
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        client.connect(server.getsockname())
        return account_of(client.getsockname(), server.getsockname()) is not None


def _question(client: Address, server: Address) -> bytes:
    family = socket.AF_INET6 if ":" in client[0] else socket.AF_INET
    hosts = [socket.inet_pton(family, host) for host in (client[0], server[0])]
    ends = struct.pack("!HH16s16s", client[1], server[1], *hosts)
    header = _QUESTION.size, _SOCK_DIAG_BY_FAMILY, _REQUEST
    return _QUESTION.pack(*header, family, socket.IPPROTO_TCP, _ANY, ends, _ANY, _ANY)
