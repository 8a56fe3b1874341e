/* The entry points of the ZUC MACs. */
#ifndef GM_MACS_ZUC_MAC_H
#define GM_MACS_ZUC_MAC_H

#include "algorithms.h"
#include "context.h"

extern const gm_kind GM_MAC_KIND;

OSSL_FUNC_mac_init_fn gm_mac_init;
OSSL_FUNC_mac_update_fn gm_mac_update;
OSSL_FUNC_mac_final_fn gm_mac_final;
OSSL_FUNC_mac_get_ctx_params_fn gm_mac_get_params;
OSSL_FUNC_mac_set_ctx_params_fn gm_mac_set_params;
OSSL_FUNC_mac_gettable_ctx_params_fn gm_mac_gettable;
OSSL_FUNC_mac_settable_ctx_params_fn gm_mac_settable;

#define GM_MAC_FUNCTIONS                                                                                              \
    GM_FUNCTION(OSSL_FUNC_MAC_DUPCTX, gm_context_dup), GM_FUNCTION(OSSL_FUNC_MAC_FREECTX, gm_context_free),           \
        GM_FUNCTION(OSSL_FUNC_MAC_INIT, gm_mac_init), GM_FUNCTION(OSSL_FUNC_MAC_UPDATE, gm_mac_update),               \
        GM_FUNCTION(OSSL_FUNC_MAC_FINAL, gm_mac_final), GM_FUNCTION(OSSL_FUNC_MAC_GET_CTX_PARAMS, gm_mac_get_params), \
        GM_FUNCTION(OSSL_FUNC_MAC_SET_CTX_PARAMS, gm_mac_set_params),                                                 \
        GM_FUNCTION(OSSL_FUNC_MAC_GETTABLE_CTX_PARAMS, gm_mac_gettable),                                              \
        GM_FUNCTION(OSSL_FUNC_MAC_SETTABLE_CTX_PARAMS, gm_mac_settable)

#endif
