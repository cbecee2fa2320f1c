/* The replies to the requests that only ask something. Pure, apart from what the language does. */
#ifndef JUPYTER_REQUESTS_H
#define JUPYTER_REQUESTS_H

#include "frontend/language.h"

/* Each returns the reply's new content. */
json_t *requests_kernel_info(const struct language *language, const json_t *request);
json_t *requests_complete(const struct language *language, const json_t *request);
json_t *requests_inspect(const struct language *language, const json_t *request);
json_t *requests_is_complete(const struct language *language, const json_t *request);
json_t *requests_comm_info(const struct language *language, const json_t *request);

#endif
