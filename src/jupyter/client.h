/* The client's side of the protocol, over Unix sockets. */
#ifndef JUPYTER_CLIENT_H
#define JUPYTER_CLIENT_H

#include "frontend/peer.h"

peer_opener client_open;

#endif
