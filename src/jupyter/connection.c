/* Reads the connection file. Ignores members that it does not know. */
#include "jupyter/connection.h"

#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { CURVE_KEY_LENGTH = 40 };

static const char *const port_names[CHANNEL_COUNT] = {
    [CHANNEL_SHELL] = "shell_port",  [CHANNEL_CONTROL] = "control_port",
    [CHANNEL_STDIN] = "stdin_port",  [CHANNEL_IOPUB] = "iopub_port",
    [CHANNEL_HEARTBEAT] = "hb_port",
};

static bool read_endpoints(const json_t *file, struct connection *connection, struct error *err)
{
    const char *transport = json_get_text(file, "transport", "tcp");
    const char *ip = json_get_text(file, "ip", "127.0.0.1");

    if (!text_equal(transport, "tcp") && !text_equal(transport, "ipc"))
        return error_set(err, "the transport is %.100s; it must be tcp or ipc", transport);
    /* ZeroMQ binds to addresses, not to host names. */
    if (text_equal(transport, "tcp") && text_equal(ip, "localhost"))
        ip = "127.0.0.1";
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        long long port = json_get_integer(file, port_names[channel], 0);

        if (port <= 0)
            return error_set(err, "the connection file has no %s", port_names[channel]);
        if (text_equal(transport, "ipc"))
            connection->endpoints[channel] = xasprintf("ipc://%s-%lld", ip, port);
        else if (strchr(ip, ':') && ip[0] != '[')
            connection->endpoints[channel] = xasprintf("tcp://[%s]:%lld", ip, port);
        else
            connection->endpoints[channel] = xasprintf("tcp://%s:%lld", ip, port);
    }
    return true;
}

static bool read_keys(const json_t *file, struct connection *connection, struct error *err)
{
    const char *public_key = json_get_text(file, "curve_publickey", "");
    const char *secret_key = json_get_text(file, "curve_secretkey", "");

    /* A key of another type must not quietly turn signing off. */
    if (json_object_get(file, "key") && !json_get_text(file, "key", NULL))
        return error_set(err, "the connection file's key is not a string");
    connection->key = xstrdup(json_get_text(file, "key", ""));
    connection->signature_scheme = xstrdup(json_get_text(file, "signature_scheme", "hmac-sha256"));
    if (!*public_key && !*secret_key)
        return true;
    if (strlen(public_key) != CURVE_KEY_LENGTH || strlen(secret_key) != CURVE_KEY_LENGTH)
        return error_set(err, "curve_publickey and curve_secretkey must both have %d characters",
                         CURVE_KEY_LENGTH);
    connection->curve_public_key = xstrdup(public_key);
    connection->curve_secret_key = xstrdup(secret_key);
    return true;
}

bool connection_read(const char *path, struct connection *connection, struct error *err)
{
    json_error_t why;
    json_t *file = json_load_file(path, 0, &why);

    *connection = (struct connection){0};
    if (!file)
        return error_set(err, "cannot read the connection file %s: %s", path, why.text);

    bool ok = read_endpoints(file, connection, err) && read_keys(file, connection, err);
    json_decref(file);
    return ok;
}

void connection_release(struct connection *connection)
{
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        free(connection->endpoints[channel]);
    free(connection->key);
    free(connection->signature_scheme);
    free(connection->curve_public_key);
    free(connection->curve_secret_key);
    *connection = (struct connection){0};
}
