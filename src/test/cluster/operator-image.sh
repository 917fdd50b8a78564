#!/usr/bin/env bash
# Packs the operator's image with no Docker and no registry, for `ctr images import`.
#
#   operator-image.sh JAVA_HOME ARCHIVE
#
# It has the Dockerfile's layout, user and entry point, and the name that the Deployment asks for.
# Its base is a Java runtime cut from this machine's, with the libraries that it links to.
set -euo pipefail

readonly JDK=$1 ARCHIVE=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

instruction() { sed -n "s/^$1 //p" Dockerfile | tail -n 1; }

modules=$("$JDK/bin/java" --list-modules | sed 's/@.*//' |
  grep -E '^(java\.se|jdk\.(crypto\.ec|management|naming\.dns|net|unsupported))$' | paste -sd,)
"$JDK/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages --output "$root/opt/java/openjdk"
{
  find "$root" -name java -type f -o -name libjvm.so -o -name libzip.so -o -name libnet.so | xargs ldd
  dpkg -L libc6 | grep -E '/libnss_(dns|files)\.so'
} | grep -oE '(^|\s)/(usr/)?lib[^ ]*\.so[^ ]*' | sort -u | xargs cp -L --parents -t "$root"
install -D -m 644 target/coxswain.jar "$root$(instruction COPY | awk '{print $NF}')"
chmod -R a+rX "$root"

tar -C "$root" -cf "$work/layer.tar" .
cat >"$work/config.json" <<END
{"architecture": "$(dpkg --print-architecture)", "os": "linux",
 "config": {"Env": ["PATH=/opt/java/openjdk/bin"], "User": "$(instruction USER)",
            "Entrypoint": $(instruction ENTRYPOINT), "Cmd": $(instruction CMD)},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <"$work/layer.tar" | cut -d' ' -f1)"]}}
END
name=$(sed -n 's/^ *image: //p' k8s/operator/deployment.yaml)
echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"$name\"], \"Layers\": [\"layer.tar\"]}]" >"$work/manifest.json"
tar -C "$work" -cf "$ARCHIVE" manifest.json config.json layer.tar
