# What the launchers of Flink and Kafka share. LAB_MODE is tuned, stock or training.
set -e
umask 077
shopt -s nullglob globstar

# tune sets $tuning to the flags for a quick start in little memory.
# Its arguments are the name of a class-data archive and the role to start.
tune() {
  tuning=(-XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:-UsePerfData -Xms16m
    -XX:MetaspaceSize=128m -Djava.security.properties=/lab/java.security)
  # Only the taskmanager works hard enough to repay the optimising compiler.
  [[ $2 == taskmanager ]] || tuning+=(-XX:TieredStopAtLevel=1)
  if [[ $LAB_MODE == training ]]; then
    tuning+=("-XX:DumpLoadedClassList=/data/$2.classes")
  elif [[ -f /lab/archives/$1.jsa && $(describe) == "$(</lab/archives/"$1".jars)" ]]; then
    tuning+=("-XX:SharedArchiveFile=/lab/archives/$1.jsa")
  fi
}

# describe tells one set of $jars from another, so that an archive serves only the set it was made of.
describe() { stat -L -c '%n %s %Y' "${jars[@]}"; }

classpath() { local IFS=:; echo "${jars[*]}"; }

# dump makes the archive named by its argument from the class lists of a training run.
dump() {
  awk '/^@/ { if (!seen[$0]++) print; next } !/^#/ && !/ source: / && !seen[$1]++ { print $1 }' /data/*.classes >/tmp/classes
  java -Xshare:dump -XX:SharedClassListFile=/tmp/classes "-XX:SharedArchiveFile=/data/$1.jsa" -cp "$(classpath)"
  describe >"/data/$1.jars"
}
