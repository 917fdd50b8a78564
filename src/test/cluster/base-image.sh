#!/usr/bin/env bash
# Assembles a base for the operator's image, so that the tests need not pull one. It needs crane on PATH.
#
#   base-image.sh JAVA_HOME IMAGE
#
# The base is a Java runtime cut from this machine's, with the libraries that it links to. IMAGE is pushed
# as an index of amd64 and arm64. Both hold the same files, so only the one for this machine can run.
set -euo pipefail

readonly JDK=$1 IMAGE=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

modules=$("$JDK/bin/java" --list-modules | sed 's/@.*//' |
  grep -E '^(java\.se|jdk\.(crypto\.ec|management|naming\.dns|net|unsupported))$' | paste -sd,)
"$JDK/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages --output "$root/opt/java/openjdk"
{
  find "$root" -type f \( -name java -o -name libjvm.so -o -name libzip.so -o -name libnet.so \) -exec ldd {} +
  /sbin/ldconfig -p | grep -E '/libnss_(dns|files)\.so' || true
} | grep -oE '(^|\s)/(usr/)?lib[^ ]*\.so[^ ]*' | sort -u | xargs cp -L --parents -t "$root"
chmod -R a+rX "$root"
tar -C "$root" -cf "$work/layer.tar" .

crane append --oci-empty-base --new_layer "$work/layer.tar" --new_tag "$IMAGE-files"
for architecture in amd64 arm64; do
  crane mutate "$IMAGE-files" --set-platform "linux/$architecture" --env PATH=/opt/java/openjdk/bin \
    --tag "$IMAGE-$architecture"
done
crane index append --manifest "$IMAGE-amd64" --manifest "$IMAGE-arm64" --tag "$IMAGE"
