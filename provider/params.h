/* OSSL_PARAM without libcrypto. Whatever fails raises an error that names the parameter. */
#ifndef GM_PARAMS_H
#define GM_PARAMS_H

#include <openssl/params.h>

#include "core.h"

/* Hosts pass parameters with every packet. Against a literal, this unrolls into a few comparisons with constants. */
GM_INLINE bool gm_param_is(const OSSL_PARAM *p, const char *key)
{
    GM_UNROLLED (i, 8) {
        if (p->key[i] != key[i])
            return false;
        if (!key[i])
            return true;
    }
    return strcmp(p->key + 8, key + 8) == 0;
}

/* `params` may be NULL. */
GM_INLINE OSSL_PARAM *gm_param_find(const OSSL_PARAM *params, const char *key)
{
    for (; params && params->key; params++)
        if (gm_param_is(params, key))
            return (OSSL_PARAM *)params;
    return NULL;
}

GM_INLINE bool gm_params_empty(const OSSL_PARAM *params)
{
    return !params || !params->key;
}

/* Reads an integer of any width and signedness, which must lie in 0..max. A NULL `p` leaves *value alone. */
bool gm_param_read_uint(const gm_provider *provider, const OSSL_PARAM *p, uint64_t max, uint64_t *value);

/* Checks that `p` is an octet string, with data. */
bool gm_param_is_octets(const gm_provider *provider, const OSSL_PARAM *p);

/* Each writes the value, or only its size if `p` has no data. Octets may be asked for as a string or as a pointer; the
 * pointer, like the text, must last as long as the context. */
bool gm_param_write_uint(const gm_provider *provider, OSSL_PARAM *p, uint64_t value);
bool gm_param_write_octets(const gm_provider *provider, OSSL_PARAM *p, const uint8_t *octets, size_t len);
bool gm_param_write_text(const gm_provider *provider, OSSL_PARAM *p, const char *text);

/* Each answers the request for `key`, if `params` holds one. */

GM_INLINE bool gm_answer_uint(const gm_provider *provider, OSSL_PARAM *params, const char *key, uint64_t value)
{
    OSSL_PARAM *p = gm_param_find(params, key);

    return !p || gm_param_write_uint(provider, p, value);
}

GM_INLINE bool gm_answer_octets(const gm_provider *provider, OSSL_PARAM *params, const char *key, const uint8_t *octets,
                                size_t len)
{
    OSSL_PARAM *p = gm_param_find(params, key);

    return !p || gm_param_write_octets(provider, p, octets, len);
}

/* Entries for the lists of parameters. */
#define GM_SIZE(key) OSSL_PARAM_size_t(key, NULL)
#define GM_UINT(key) OSSL_PARAM_uint(key, NULL)
#define GM_OCTETS(key) OSSL_PARAM_octet_string(key, NULL, 0)

#endif
