#include "params.h"

/* The provider is NULL in an algorithm's get_params(), to which the core gives no way to report. */
#define REFUSE(provider, ...) ((provider) && GM_FAIL(provider, __VA_ARGS__))

static bool is_integer(const OSSL_PARAM *p)
{
    return p->data_type == OSSL_PARAM_INTEGER || p->data_type == OSSL_PARAM_UNSIGNED_INTEGER;
}

/* Byte i of an integer, counted from the least significant. */
static uint8_t *integer_byte(const OSSL_PARAM *p, size_t i)
{
    return (uint8_t *)p->data + (GM_LITTLE_ENDIAN ? i : p->data_size - 1 - i);
}

bool gm_param_read_uint(const gm_provider *provider, const OSSL_PARAM *p, uint64_t max, uint64_t *value)
{
    if (!p)
        return true;
    if (!is_integer(p) || !p->data || p->data_size == 0)
        return GM_FAIL(provider, PROV_R_FAILED_TO_GET_PARAMETER, "%s takes an integer", p->key);

    bool in_range = p->data_type == OSSL_PARAM_UNSIGNED_INTEGER || *integer_byte(p, p->data_size - 1) < 0x80;
    uint64_t x = 0;

    for (size_t i = p->data_size; i-- > 0;) {
        in_range &= x >> 56 == 0;
        x = x << 8 | *integer_byte(p, i);
    }
    if (!in_range || x > max)
        return GM_FAIL(provider, PROV_R_FAILED_TO_GET_PARAMETER, "%s is out of range: it takes 0 to %llu", p->key,
                       (unsigned long long)max);
    *value = x;
    return true;
}

bool gm_param_is_octets(const gm_provider *provider, const OSSL_PARAM *p)
{
    return (p->data_type == OSSL_PARAM_OCTET_STRING && p->data) ||
           GM_FAIL(provider, PROV_R_FAILED_TO_GET_PARAMETER, "%s takes an octet string", p->key);
}

bool gm_param_write_uint(const gm_provider *provider, OSSL_PARAM *p, uint64_t value)
{
    if (!is_integer(p))
        return REFUSE(provider, PROV_R_FAILED_TO_SET_PARAMETER, "%s is an integer", p->key);
    if (!p->data) {
        p->return_size = sizeof value;
        return true;
    }

    size_t size = p->data_size;

    if (size == 0 || (size <= 8 && value >> (8 * size - 1) > (p->data_type == OSSL_PARAM_UNSIGNED_INTEGER)))
        return REFUSE(provider, PROV_R_FAILED_TO_SET_PARAMETER, "%s does not fit in %zu bytes", p->key, size);
    if (size == sizeof value)
        memcpy(p->data, &value, sizeof value);
    else
        for (size_t i = 0; i < size; i++, value >>= 8)
            *integer_byte(p, i) = (uint8_t)value;
    p->return_size = size;
    return true;
}

static bool write_pointer(OSSL_PARAM *p, const void *pointer, size_t len)
{
    if (p->data)
        memcpy(p->data, (const void *)&pointer, sizeof pointer);
    p->return_size = len;
    return true;
}

static bool write_copy(const gm_provider *provider, OSSL_PARAM *p, const void *data, size_t len)
{
    p->return_size = len;
    if (p->data && p->data_size < len)
        return REFUSE(provider, PROV_R_FAILED_TO_SET_PARAMETER, "%s is %zu bytes, and there is room for %zu", p->key,
                      len, p->data_size);
    if (p->data && len)
        memcpy(p->data, data, len);
    return true;
}

bool gm_param_write_octets(const gm_provider *provider, OSSL_PARAM *p, const uint8_t *octets, size_t len)
{
    if (p->data_type == OSSL_PARAM_OCTET_PTR)
        return write_pointer(p, octets, len);
    if (p->data_type != OSSL_PARAM_OCTET_STRING)
        return REFUSE(provider, PROV_R_FAILED_TO_SET_PARAMETER, "%s is an octet string", p->key);
    return write_copy(provider, p, octets, len);
}

bool gm_param_write_text(const gm_provider *provider, OSSL_PARAM *p, const char *text)
{
    if (p->data_type != OSSL_PARAM_UTF8_PTR)
        return REFUSE(provider, PROV_R_FAILED_TO_SET_PARAMETER, "%s is a pointer to text", p->key);
    return write_pointer(p, text, strlen(text));
}
