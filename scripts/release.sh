#!/usr/bin/env bash
# Builds a release: the jar, the image, the chart, the plain install files, the kubectl plugin, the SBOM and their checksums.
#
#   scripts/release.sh [--reuse-jar] [--output DIR] REPOSITORY [MAVEN_OPTION...]
#
#   REPOSITORY     where the image is pushed, with no tag, such as registry.example.com/coxswain
#   --reuse-jar    release target/coxswain.jar as it is, in place of a clean build
#   --output DIR   a new or empty directory for the files (default target/release)
#   MAVEN_OPTION   passed to the image's build, such as -Dimage.base=IMAGE
#
# It needs JDK 17, Maven, Helm and kubectl.
set -euo pipefail

die() { echo "release: $*" >&2; exit 1; }
usage() { sed -n '2,11s/^# \{0,1\}//p' "$0" >&2; exit 2; }

read_arguments() {
  reuse_jar=false
  output=$root/target/release
  while [[ ${1:-} == -* ]]; do
    case $1 in
      --reuse-jar) reuse_jar=true ;;
      --output)
        (($# > 1)) || usage
        shift
        if [[ $1 == /* ]]; then output=$1; else output=$PWD/$1; fi
        ;;
      *) usage ;;
    esac
    shift
  done
  (($#)) || usage
  repository=$1
  maven_options=("${@:2}")
  [[ $repository =~ ^[a-z0-9][a-z0-9._-]*(:[0-9]+)?(/[a-z0-9][a-z0-9._-]*)+$ ]] ||
    die "\"$repository\" is not a repository. Write it in lower case and with no tag, such as registry.example.com/coxswain"
}

check_programs() {
  local program
  for program in "$jar_tool" mvn helm kubectl sha256sum; do
    command -v "$program" >/dev/null || die "$program was not found on PATH"
  done
}

build_jar() {
  $reuse_jar || mvn -B -q -Dstyle.color=never -Dquick -Dmaven.test.skip clean package
  [[ -f target/coxswain.jar ]] || die "there is no target/coxswain.jar. Leave out --reuse-jar"
  local properties=META-INF/maven/io.coxswain/coxswain/pom.properties
  (cd "$work" && "$jar_tool" -xf "$root/target/coxswain.jar" META-INF/{LICENSE,NOTICE,licenses} "$properties")
  version=$(sed -n 's/^version=//p' "$work/$properties")
  grep -qx "appVersion: $version" charts/coxswain/Chart.yaml ||
    die "the jar has version $version, but charts/coxswain/Chart.yaml has another"
}

create_output() {
  mkdir -p "$output"
  [[ -z $(ls -A "$output") ]] || die "$output is not empty"
}

push_image() {
  mkdir "$work/image"
  cp -R target/coxswain.jar "$work"/META-INF/{LICENSE,NOTICE,licenses} "$work/image"
  mvn -B -q -Dstyle.color=never -Dquick -Pimage -Dimage.repository="$repository" -Dimage.files="$work/image" \
    -Djib.applicationCache="$work/cache" -Djib.outputPaths.digest="$work/digest" -Djib.disableUpdateChecks=true \
    ${maven_options[@]+"${maven_options[@]}"} cyclonedx:makeBom jib:build
  digest=$(<"$work/digest")
  image=$repository:$version@$digest
  echo "$image" >"$output/image.txt"
  cp "$work/image/coxswain.jar" "$output/coxswain-$version.jar"
  cp "$work/image/sbom.cdx.json" "$output/coxswain-$version.cdx.json"
}

package_chart() {
  cp -RL charts/coxswain "$work/chart"
  cp LICENSE "$work/chart"
  sed -e "s|^  repository: .*|  repository: $repository|" -e "s|^  digest: .*|  digest: $digest|" \
    charts/coxswain/values.yaml >"$work/chart/values.yaml"
  # Helm stores the files' times, which would give every build another checksum.
  TZ=UTC find "$work/chart" -exec touch -t 200001010000 {} +
  helm package "$work/chart" --destination "$output" >/dev/null
}

# render DIRECTORY FILE
# A kustomization may name an image of its own by now, as docs/install.md suggests, so any name is replaced.
render() { kubectl kustomize "$1" | sed "/^kind: Deployment\$/,/^---\$/s|^\\([ -]* image:\\) .*|\\1 $image|" >"$output/$2"; }

write_install_files() {
  render k8s/crds coxswain-crds.yaml
  render k8s/crds/mpi coxswain-crds-mpi.yaml
  render k8s/crds/trainer coxswain-crds-trainer.yaml
  render k8s/runtimes coxswain-runtimes.yaml
  render k8s coxswain.yaml
  render k8s/overlays/clustered coxswain-clustered.yaml
  render k8s/overlays/one-namespace coxswain-one-namespace.yaml
}

write_plugin() {
  local name
  for name in kubectl-coxswain kubectl_complete-coxswain; do
    sed "s/^released_jar=\$/released_jar=coxswain-$version.jar/" coxswain >"$output/$name"
    chmod 755 "$output/$name"
  done
}

write_checksums() {
  (cd "$output" && LC_ALL=C && sha256sum -- *) >"$work/SHA256SUMS"
  cp "$work/SHA256SUMS" "$output"
}

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
jar_tool=${JAVA_HOME:+$JAVA_HOME/bin/}jar
read_arguments "$@"
check_programs
cd "$root"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build_jar
create_output
push_image
package_chart
write_install_files
write_plugin
write_checksums
echo "Pushed $image"
echo "Wrote $output"
