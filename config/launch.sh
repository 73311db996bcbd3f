# shellcheck shell=bash
# Shared by examples/run and jmh/run. SPARK_LINE picks the Spark line; NO_BUILD=1 reuses a build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
line=${SPARK_LINE:-4.3}
case $line in
  3.5 | 4.0 | 4.1) java=${JAVA17_HOME:?Spark $line does not start on Java 25: set it to a JDK 17}/bin/java ;;
  *) java=${JAVA_HOME:+$JAVA_HOME/bin/}java ;;
esac

# Builds a module and the shipped jar, and sets `jvm` to the command that runs their classes.
# Further arguments go to Maven.
prepare() {
  local built=$root/$1/target/spark-$line log
  if ! grep -q "<id>spark-$line</id>" "$root/pom.xml"; then
    echo "error: SPARK_LINE=$line is none of the spark-* profiles in pom.xml" >&2
    exit 1
  fi
  if [[ -z ${NO_BUILD:-} ]]; then
    echo "Building for Spark $line (the first build downloads Spark)" >&2
    if ! log=$(cd "$root" && mvn -B -q "-Pspark-$line" -Dmaven.test.skip -DskipTests -pl "$1" -am "${@:2}" package 2>&1); then
      echo "$log" >&2
      exit 1
    fi
  fi
  local jars=("$root/spark-plugin/target/mullion-spark-${line}_"*[0-9].jar)
  export SPARK_LOCAL_IP=${SPARK_LOCAL_IP:-127.0.0.1}
  # shellcheck disable=SC2034 # The caller uses it.
  jvm=("$java" "@$root/config/spark.jvm"
    "-Dlog4j2.configurationFile=$root/config/log4j2.properties"
    -cp "${jars[${#jars[@]} - 1]}:$built/classes:$(<"$built/classpath")")
}
