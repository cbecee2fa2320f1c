/* Jupyter's wire format: frames, signatures and headers. */
#include "jupyter/wire.h"

#include "base/hash.h"
#include "base/text.h"
#include "frontend/language.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

/* As many as jupyter_client remembers. */
enum { REMEMBERED_SIGNATURES = 65536 };
/* Beside its cell, a request has only a few settings. */
enum { LARGEST_FRAME = LARGEST_CELL + 65536 };
/* Counted from the delimiter. */
enum { SIGNATURE = 1, HEADER, PARENT, METADATA, CONTENT, FRAME_COUNT };

struct signature {
    char hex[2 * EVP_MAX_MD_SIZE + 1];
};

struct wire {
    const EVP_MD *digest;
    EVP_PKEY *key; /* NULL if messages are not signed */
    char session[33];
    unsigned long long sent;
    uint64_t *seen; /* the start of each recent signature, as a ring */
    size_t seen_count;
};

void frames_add(struct frames *frames, const void *bytes, size_t length)
{
    buf_add(APPEND(frames->items, frames->count), bytes, length);
}

void frames_release(struct frames *frames)
{
    for (size_t i = 0; i < frames->count; i++)
        buf_release(&frames->items[i]);
    free(frames->items);
    *frames = (struct frames){0};
}

void message_free(struct message *message)
{
    if (!message)
        return;
    frames_release(&message->route);
    buf_release(&message->header);
    json_decref(message->metadata);
    json_decref(message->content);
    free(message->type);
    free(message->problem);
    free(message);
}

/* Schemes are named as in Python's hashlib, which differs a little from OpenSSL. */
static const EVP_MD *find_digest(const char *scheme)
{
    const char *name = text_after(scheme, "hmac-");
    struct buf spelling = BUF_INIT;

    if (!name || text_starts(name, "shake"))
        return NULL;
    buf_adds(&spelling, name);
    buf_replace(&spelling, "_", "-");
    if (text_starts(name, "blake2") && strlen(name) == strlen("blake2b"))
        buf_adds(&spelling, text_ends(name, "b") ? "512" : "256");

    const EVP_MD *digest = EVP_get_digestbyname(spelling.data);
    buf_release(&spelling);
    return digest;
}

static bool sign(const struct wire *wire, const struct buf *signed_frames,
                 struct signature *signature)
{
    unsigned char code[EVP_MAX_MD_SIZE];
    size_t length = sizeof code;

    signature->hex[0] = '\0';
    if (!wire->key)
        return true;

    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool ok = context && EVP_DigestSignInit(context, NULL, wire->digest, NULL, wire->key) == 1;
    for (int i = 0; ok && i < FRAME_COUNT - HEADER; i++)
        ok = EVP_DigestSignUpdate(context, signed_frames[i].data, signed_frames[i].length) == 1;
    ok = ok && EVP_DigestSignFinal(context, code, &length) == 1;
    if (ok)
        hash_to_hex(code, length, signature->hex);
    EVP_MD_CTX_free(context);
    return ok;
}

static bool set_key(struct wire *wire, const char *scheme, const char *key)
{
    struct buf nothing[FRAME_COUNT - HEADER] = {0};
    struct signature trial;

    /* Neither is used, and setting them up takes a twentieth of an idle kernel's memory. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS | OPENSSL_INIT_NO_ADD_ALL_CIPHERS,
                        NULL);
    wire->digest = find_digest(scheme);
    wire->key =
        EVP_PKEY_new_raw_private_key(EVP_PKEY_HMAC, NULL, (const unsigned char *)key, strlen(key));
    return wire->digest && wire->key && sign(wire, nothing, &trial);
}

struct wire *wire_new(const char *scheme, const char *key, struct error *err)
{
    struct wire *wire = xcalloc(1, sizeof *wire);
    unsigned char random[16];

    wire->seen = xcalloc(REMEMBERED_SIGNATURES, sizeof *wire->seen);
    if (getrandom(random, sizeof random, 0) != sizeof random) {
        error_set_errno(err, "cannot get random bytes");
    } else if (*key && !set_key(wire, scheme, key)) {
        error_set(err, "the signature scheme %.100s is not supported", scheme);
    } else {
        hash_to_hex(random, sizeof random, wire->session);
        return wire;
    }
    wire_free(wire);
    return NULL;
}

void wire_free(struct wire *wire)
{
    if (!wire)
        return;
    EVP_PKEY_free(wire->key);
    free(wire->seen);
    free(wire);
}

static bool is_replay(struct wire *wire, struct signature signature)
{
    signature.hex[2 * sizeof(uint64_t)] = '\0';

    uint64_t start = strtoull(signature.hex, NULL, 16);
    for (size_t i = 0; i < wire->seen_count && i < REMEMBERED_SIGNATURES; i++)
        if (wire->seen[i] == start)
            return true;
    wire->seen[wire->seen_count++ % REMEMBERED_SIGNATURES] = start;
    return false;
}

static bool authenticate(struct wire *wire, const struct buf *parts, struct error *err)
{
    struct signature expected;

    if (!wire->key)
        return true;
    if (!sign(wire, parts + HEADER, &expected) || parts[SIGNATURE].length != strlen(expected.hex) ||
        CRYPTO_memcmp(parts[SIGNATURE].data, expected.hex, parts[SIGNATURE].length) != 0)
        return error_set(err, "its signature is wrong");
    return !is_replay(wire, expected) || error_set(err, "it is a replay");
}

/* Counts each escape as one byte, and stops once the answer is known. */
static bool is_too_large(const struct buf *frame)
{
    size_t size = 0;

    for (size_t at = 0; frame->length > LARGEST_FRAME && at < frame->length; at++) {
        if (frame->data[at] == '\\')
            at += frame->data[at + 1] == 'u' ? strlen("u0000") : 1;
        if (++size > LARGEST_FRAME)
            return true;
    }
    return false;
}

static json_t *parse_object(const struct buf *frame, char **problem)
{
    if (is_too_large(frame)) {
        if (problem)
            *problem = xasprintf("it is larger than the limit of %d MB", LARGEST_CELL >> 20);
        return NULL;
    }

    json_error_t why;
    json_t *value = json_loadb(buf_text(frame), frame->length, JSON_ALLOW_NUL, &why);

    if (json_is_object(value))
        return value;
    if (problem)
        *problem = xstrdup(value ? "it is not a JSON object" : why.text);
    json_decref(value);
    return NULL;
}

struct message *wire_decode(struct wire *wire, const struct frames *frames, struct error *err)
{
    size_t start = 0;

    while (start < frames->count && (frames->items[start].length != strlen(WIRE_DELIMITER) ||
                                     !text_equal(frames->items[start].data, WIRE_DELIMITER)))
        start++;
    if (frames->count - start < FRAME_COUNT) {
        error_set(err, "frames are missing");
        return NULL;
    }

    const struct buf *parts = frames->items + start;
    if (!authenticate(wire, parts, err))
        return NULL;

    json_t *header = parse_object(&parts[HEADER], NULL);
    const char *type = json_get_text(header, "msg_type", NULL);
    struct message *message = type ? xcalloc(1, sizeof *message) : NULL;

    if (message) {
        for (size_t i = 0; i < start; i++)
            frames_add(&message->route, frames->items[i].data, frames->items[i].length);
        buf_add(&message->header, parts[HEADER].data, parts[HEADER].length);
        message->type = xstrdup(type);
        message->metadata = parse_object(&parts[METADATA], NULL);
        message->content = parse_object(&parts[CONTENT], &message->problem);
    } else {
        error_set(err, "its header has no msg_type");
    }
    json_decref(header);
    return message;
}

static void add_header(struct wire *wire, const char *type, struct buf *header)
{
    struct timespec now;
    struct tm fields;
    char date[32];

    clock_gettime(CLOCK_REALTIME, &now);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &fields));
    buf_addf(header,
             "{\"msg_id\":\"%s_%llu\",\"msg_type\":\"%s\",\"session\":\"%s\","
             "\"username\":\"kernel\",\"date\":\"%s.%06ldZ\",\"version\":\"%s\"}",
             wire->session, ++wire->sent, type, wire->session, date, now.tv_nsec / 1000,
             WIRE_PROTOCOL_VERSION);
}

static int add_dumped(const char *bytes, size_t length, void *frame)
{
    buf_add(frame, bytes, length);
    return 0;
}

void wire_encode(struct wire *wire, const struct message *parent, const char *type, json_t *content,
                 struct frames *frames)
{
    struct signature signature;

    for (int i = 0; i < FRAME_COUNT; i++)
        frames_add(frames, "", 0);

    struct buf *parts = frames->items + frames->count - FRAME_COUNT;
    buf_adds(&parts[0], WIRE_DELIMITER);
    add_header(wire, type, &parts[HEADER]);
    buf_adds(&parts[PARENT], parent ? parent->header.data : "{}");
    buf_adds(&parts[METADATA], "{}");
    json_dump_callback(content, add_dumped, &parts[CONTENT], JSON_COMPACT);
    json_decref(content);
    sign(wire, parts + HEADER, &signature);
    buf_adds(&parts[SIGNATURE], signature.hex);
}
