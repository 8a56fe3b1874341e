/* The entry point: settings, the self-test, and what the provider says of itself. */
#include <stdio.h>

#include "algorithms.h"
#include "block.h"
#include "params.h"
#include "selftest.h"
#include "zuc/zuc.h"

static bool read_settings(gm_provider *provider)
{
    const char *backend = NULL, *sm4 = NULL, *from_environment = gm_backend_environment();
    OSSL_PARAM settings[] = {OSSL_PARAM_utf8_ptr("backend", (void *)&backend, 0),
                             OSSL_PARAM_utf8_ptr("sm4", (void *)&sm4, 0), OSSL_PARAM_END};

    if (!provider->get_settings(provider->handle, settings))
        return GM_FAIL(provider, PROV_R_INVALID_CONFIG_DATA, "gmaccel cannot read its configuration section");
    provider->backend = gm_backend_select(from_environment ? from_environment : backend);
    if (!provider->backend)
        return GM_FAIL(provider, PROV_R_INVALID_CONFIG_DATA, "%s is \"%s\"; the valid values are " GM_BACKEND_NAMES,
                       from_environment ? "GMACCEL_BACKEND" : "backend", from_environment ? from_environment : backend);
    provider->offers_sm4 = !gm_setting_is(sm4, "off");
    if (provider->offers_sm4 && !gm_setting_is(sm4, "on") && !gm_setting_is(sm4, ""))
        return GM_FAIL(provider, PROV_R_INVALID_CONFIG_DATA, "sm4 is \"%s\"; the valid values are on, off", sm4);
    return true;
}

static bool passes_selftest(const gm_provider *provider)
{
    const char *failed = gm_selftest_blocks(provider->backend);

    failed = failed ? failed : gm_selftest_zuc(provider->backend);
    return !failed || GM_FAIL(provider, PROV_R_SELF_TEST_KAT_FAILURE,
                              "self-test failed for %s on the %s back end; the backend setting takes " GM_BACKEND_NAMES,
                              failed, provider->backend->name);
}

static void describe(gm_provider *provider)
{
    const gm_backend *backend = provider->backend;
    bool sm4_leaks = provider->offers_sm4 && !backend->sm4->constant_time, zuc_leaks = !backend->zuc->constant_time;

    (void)snprintf(provider->buildinfo, sizeof provider->buildinfo, "sm4=%s zuc=%s ublock=%s%s%s%s%s",
                   provider->offers_sm4 ? backend->sm4->backend : "off", backend->zuc->backend,
                   backend->ublock->backend, sm4_leaks || zuc_leaks ? " (not constant-time:" : "",
                   sm4_leaks ? " sm4" : "", zuc_leaks ? " zuc" : "", sm4_leaks || zuc_leaks ? ")" : "");
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    static const OSSL_PARAM LIST[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };

    (void)provider;
    return LIST;
}

static bool answer_text(const gm_provider *provider, OSSL_PARAM params[], const char *key, const char *text)
{
    OSSL_PARAM *p = gm_param_find(params, key);

    return !p || gm_param_write_text(provider, p, text);
}

static int get_params(void *context, OSSL_PARAM params[])
{
    const gm_provider *provider = context;

    return answer_text(provider, params, OSSL_PROV_PARAM_NAME, "gmaccel") &&
           answer_text(provider, params, OSSL_PROV_PARAM_VERSION, GM_VERSION) &&
           answer_text(provider, params, OSSL_PROV_PARAM_BUILDINFO, provider->buildinfo) &&
           gm_answer_uint(provider, params, OSSL_PROV_PARAM_STATUS, 1);
}

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache)
{
    *no_cache = 0;
    return gm_algorithms(operation, ((gm_provider *)provider)->offers_sm4);
}

static void teardown(void *provider)
{
    gm_free(provider, provider, sizeof(gm_provider));
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out, void **context)
{
    static const OSSL_DISPATCH FUNCTIONS[] = {
        GM_FUNCTION(OSSL_FUNC_PROVIDER_GETTABLE_PARAMS, gettable_params),
        GM_FUNCTION(OSSL_FUNC_PROVIDER_GET_PARAMS, get_params),
        GM_FUNCTION(OSSL_FUNC_PROVIDER_QUERY_OPERATION, query_operation),
        GM_FUNCTION(OSSL_FUNC_PROVIDER_TEARDOWN, teardown),
        {0, NULL},
    };
    gm_provider provider = {0}, *kept;

    if (!gm_core_connect(&provider, handle, in) || !read_settings(&provider) || !passes_selftest(&provider))
        return 0;
    describe(&provider);
    kept = gm_alloc(&provider, sizeof provider);
    if (!kept)
        return 0;
    *kept = provider;
    *context = kept;
    *out = FUNCTIONS;
    return 1;
}
