#!/usr/bin/env bash
# status.sh PREFIX BUILD: configuration as people write it works or is diagnosed, and the printed cures cure.
# shellcheck source=test/install/common.sh
. "$(dirname "$0")/common.sh"

prefix=$1 counting=$2/test/install/counting.so
cnf=$prefix/share/gmaccel/gmaccel.cnf
module=$(find "$prefix" -name gmaccel.so)
include=".include \"$cnf\""
# The system's file, without any local additions that it includes.
grep -vE '^ *\.include|gmaccel' "$stock_cnf" >stock.cnf
stock=$(cat stock.cnf)

write() {
    printf '%s\n' "$@" >test.cnf
}

# The shipped file, with more lines in gmaccel's section.
settings() {
    write "$include" '[gmaccel_sect]' "$@"
}

status() {
    under "$scratch/test.cnf" "$prefix/bin/gmaccel-status"
}

openssl() {
    under "$scratch/test.cnf" command openssl "$@"
}

# works NAME [PATTERN]: the verdict is good, without a warning but for speed, and a real program agrees with it.
works() {
    expect 0 "${2:-^SM4-CBC +gmaccel$}" status
    if grep '^Warning' output | grep -v 'is faster'; then die "FAILED: $1: that warning is wrong"; fi
    expect 0 . openssl enc -zuc-128 -pbkdf2 -k secret -a -in stock.cnf
    passed "$1"
}

# diagnosed NAME STATUS PATTERN [PATTERN WHEN CURED]: the cause is named, and adding the printed lines removes it.
diagnosed() {
    expect "$2" "$3" status
    sed -n '/is faster/,+3d; s/^    //p' output >>test.cnf
    works "$1: diagnosed and cured" "${4:-}"
}

# reported NAME STATUS PATTERN: the cause is named, where no added line could remove it.
reported() {
    expect "$2" "$3" status
    passed "$1: reported"
}

legacy_lives() {
    expect 0 '^  legacy$' openssl list -providers
}

own_providers=('openssl_conf = init' '[init]' 'providers = mine' '[mine]' 'default = on' 'legacy = on' '[on]' 'activate = 1')
own_tls=('openssl_conf = default_conf' '[default_conf]' 'ssl_conf = ssl' '[ssl]' 'system_default = tls' '[tls]'
    'MinProtocol = TLSv1.3')

# Configuration that works.
cp "$cnf" test.cnf
works "the shipped file alone" '^128-EIA3 +gmaccel$'
sed 's/$/\r/' "$cnf" >test.cnf
works "CRLF line ends"
mkdir 'a b'
cp "$module" 'a b/'
sed "s|^module = .*|module = $scratch/a b/gmaccel.so|" "$cnf" >'a b/c d.cnf'
write ".include $scratch/a b/c d.cnf"
works "unquoted paths with spaces"
for place in top bottom; do
    if [ $place = top ]; then write "$include" "$stock"; else write "$stock" "$include"; fi
    works "included at the $place of the stock file"
    quietly openssl req -x509 -newkey ed25519 -noenc -subj /CN=test -keyout key.pem
done
write 'openssl_conf = openssl_init' '[openssl_init]' 'providers = provider_sect' '[provider_sect]' 'legacy = legacy_sect' \
    '[legacy_sect]' 'activate = 1' "$include"
works "included after a provider section of the usual name"
legacy_lives
sed 's/^gmaccel = /fast = /' "$cnf" >test.cnf
works "listed under another name" '^SM4-CBC +fast$'
settings 'backend = avx2'
expect 0 '^Back ends' status
capped=$(grep '^Back ends' output)
settings 'backend = AVX2 '
works "backend = AVX2, and a space" "^${capped%% (*}"
settings 'backend = " Portable "'
works "a quoted back end" 'sm4=portable.*not constant-time'
settings 'backend =' 'sm4 ='
works "empty settings"
settings 'sm4 = OFF'
works "sm4 = off" '^SM4-CBC +default$'
sed -i '$a [evp_properties]\ndefault_properties =' test.cnf
works "sm4 = off needs no property" 'leaves SM4 to OpenSSL'

# gmaccel is not in the configuration.
unlisted='not in the configuration'
write "$stock"
diagnosed "the stock file" 1 "$unlisted"
[ "$(tail -n 1 test.cnf)" = "$include" ]
write
diagnosed "an empty file" 1 "$unlisted"
write "$stock" ".include $scratch/misspelt.cnf"
diagnosed "a misspelt include" 1 "$unlisted"
write "$(sed '/^\[default\]/,$d' "$cnf")" "$stock"
reported "pasted at the top without its last section" 1 'where \[evp_properties\] should end'
write "${own_providers[@]}"
diagnosed "a provider section of another name" 1 "$unlisted"
legacy_lives
write "${own_tls[@]}"
diagnosed "an initial section of another name" 1 "$unlisted"
write "${own_tls[@]/#openssl_conf/nodejs_conf}"
diagnosed "a section of Node's own" 1 "$unlisted"
write 'openssl_conf = openssl_init' '[openssl_init]' 'alg_section = algs' '[algs]' \
    'default_properties = ?fips=no, ?provider=default'
diagnosed "properties of the file's own" 1 "$unlisted"
expect 0 . grep -Fx 'default_properties = ?fips=no,?provider=gmaccel' test.cnf

# It is there, but does not load.
sed '/^module/{n;d}' "$cnf" >test.cnf
diagnosed "no activate line" 1 'not activated'
sed '/^activate/d' "$cnf" >test.cnf
diagnosed "no activate line at all" 1 'not activated'
settings "module = $scratch/missing.so"
diagnosed "a wrong module path" 1 'missing.so.*No such file'
settings "module = $scratch/stock.cnf"
diagnosed "a module that is no library" 1 'not found, or is not a provider'
sed '/^module/d' "$cnf" >test.cnf
OPENSSL_MODULES=$scratch diagnosed "no module line" 1 'module was not found'
settings 'backend = avx3'
diagnosed "an unknown back end" 1 'avx3.*portable'
settings 'sm4 = maybe'
diagnosed "an unknown sm4 setting" 1 'says.*maybe'
settings 'backend = avx3' 'sm4 = maybe'
diagnosed "two bad settings" 1 'refuses to load'
settings
GMACCEL_BACKEND=avx3 reported "an unknown GMACCEL_BACKEND" 1 '^GMACCEL_BACKEND is set'
# Damage the start of SM4's S-box, wherever the module holds it.
/usr/bin/python3 -c 'import sys
sys.stdout.buffer.write(sys.stdin.buffer.read().replace(bytes.fromhex("d690e9fecce13db716b614c228fb2c05"), bytes(16)))' \
    <"$module" >damaged.so
settings "module = $scratch/damaged.so" 'backend = portable'
reported "a failed self-test" 1 'says.*self.test'

# It loads, but programs do not get what they should.
sed '/^default = /d' "$cnf" >test.cnf
diagnosed "no default provider" 1 'default provider is not active'
sed '/^default_properties/d' "$cnf" >test.cnf
diagnosed "no property" 1 'property that prefers gmaccel is missing'
sed '/^alg_section/d' "$cnf" >test.cnf
diagnosed "no alg_section" 1 'property that prefers gmaccel is missing'
sed 's/?provider/provider/' "$cnf" >test.cnf
diagnosed "a property without its ?" 1 'lacks its "\?"'
write "$include" '[evp_properties]' 'default_properties = fips=yes,?provider=gmaccel'
reported "a property that nothing has" 1 'no active provider has'

# OpenSSL cannot use the file.
rm test.cnf
reported "no file" 1 'cannot be read'
write "$include" '[unclosed'
reported "a syntax error" 1 'says: missing close square bracket'
write "$include" '[provider_sect]' 'gmaccel = misspelt_sect'
reported "a missing section" 1 'says.*misspelt_sect'

# Warnings.
sed -e '/^default = /d' -e 's/^gmaccel = .*/&\ndefault = default_sect/' -e '/^default_properties/d' "$cnf" >test.cnf
diagnosed "first activated, with no property" 0 'only because it was activated first'
sed '/^nodejs_conf/d' "$cnf" >test.cnf
diagnosed "no section for Node.js" 0 '^Warning: Node.js'
write "$include" "${own_tls[@]/#openssl_conf/nodejs_conf}"
diagnosed "Node's own section without providers" 0 '^Warning: Node.js'
write "${own_providers[@]}" "$include"
reported "the include displaces providers" 0 '^Warning: activate in \[on\] has no effect'
write "${own_tls[@]}" "$include"
reported "the include displaces TLS settings" 0 '^Warning: ssl_conf in \[default_conf\] has no effect'
settings "module = $counting"
export COUNTING_MODULE=$module COUNTING_CIPHER=SM4-CTR COUNTING_LOG=$scratch/log
COUNTING_SLOW=1 reported "a slowed-down module" 0 '^    sm4 = off$'

expect 0 '^Usage' "$prefix/bin/gmaccel-status" --help
expect 0 '^gmaccel-status [0-9]' "$prefix/bin/gmaccel-status" --version
expect 2 '^Usage' "$prefix/bin/gmaccel-status" --verbose
passed "the command line"
