# Sourced by the scripts beside it. "launch [JVM FLAG...] CLASS ARGUMENT..." builds what is out of date, then runs that class.

launch() {
    local flags
    read -ra flags <<< "${JAVA_OPTS:-}"
    launch_driver ${flags[@]+"${flags[@]}"} "$@"
}

# Prints the JVM flags that the Millrace in a directory needs.
jvm_flags() {
    sed -n 's#.*<millrace.jvmFlags>\(--.*\)</millrace.jvmFlags>.*#\1#p' "$1/pom.xml"
}

# Like launch, for a class that only starts the JVMs that measure. JAVA_OPTS is for those alone, so that a profiler's
# recording is not overwritten by one of the idle driver.
launch_driver() {
    local module root classpath flags
    module=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
    root=$(dirname "$module")
    classpath=$module/target/classpath

    if [[ ! -f $classpath || -n $(cd "$root" && find pom.xml {journal,offheap-state,engine,tools/connectors,tools/sql,jmh-benchmarks}/{pom.xml,src/main} \
        -newer "$classpath" -print -quit) ]]; then
        echo "Building the benchmarks. The first build also downloads Flink and Hazelcast." >&2
        (cd "$root" && mvn -B -q -Dquick -pl jmh-benchmarks -am package) >&2
        touch "$classpath"
    fi

    read -ra flags <<< "$(jvm_flags "$root")"
    mkdir -p "$module/target/tmp"
    exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Djava.io.tmpdir="$module/target/tmp" "${flags[@]}" \
        -cp "$module/target/classes:$(< "$classpath")" "$@"
}
