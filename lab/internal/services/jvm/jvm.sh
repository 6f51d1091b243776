# What the launchers of Flink and Kafka share. LAB_MODE is tuned, stock or training.
set -e
umask 077
shopt -s nullglob globstar

# tune sets $tuning to the flags for a quick start in little memory.
# Its arguments are the name of a class-data archive and the role to start.
# Where the archive serves, any $pointers go before $jars.
tune() {
  # Most code runs too few times to be worth compiling, hence the thresholds.
  # The old generation is roomy, because untouched memory is free and growing it costs a full collection.
  tuning=(-XX:+IgnoreUnrecognizedVMOptions -XX:-UsePerfData -Xms96m -XX:NewSize=12m
    -XX:Tier3InvocationThreshold=1500 -XX:Tier3MinInvocationThreshold=700 -XX:Tier3CompileThreshold=8000
    -XX:MetaspaceSize=128m -Djava.security.properties=/lab/java.security
    -Dorg.apache.flink.shaded.netty4.io.netty.allocator.maxOrder=5)
  if [[ $2 == taskmanager ]]; then
    # Only records repay the optimising compiler, so it waits until code is hotter than any start makes it.
    tuning+=(-XX:Tier4InvocationThreshold=150000 -XX:Tier4MinInvocationThreshold=30000
      -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=1000000)
    # This collector enlarges the young generation once records flow. Without its limit, it runs out of memory in the usual words.
    tuning+=(-XX:+UseParallelGC -XX:GCTimeRatio=32 -XX:YoungGenerationSizeSupplement=0 -XX:-UseGCOverheadLimit)
  else
    tuning+=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
  fi
  if [[ $LAB_MODE == training ]]; then
    tuning+=("-XX:DumpLoadedClassList=/data/$2.lambdas" "-Xlog:class+load=debug:file=/data/$2.loaded:tid:filecount=0")
    jars=("${pointers[@]}" "${jars[@]}")
  elif [[ -f /lab/archives/$1.jsa && $(describe) == "$(</lab/archives/"$1".jars)" ]]; then
    # Mapped at the address it was made for, an archive needs no patching and all JVMs share its pages.
    tuning+=("-XX:SharedArchiveFile=/lab/archives/$1.jsa" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
    jars=("${pointers[@]}" "${jars[@]}")
  fi
}

# describe tells one set of $jars from another, so that an archive serves only the set it was made of.
describe() { stat -L -c '%n %s %Y' "${jars[@]}"; }

classpath() { local IFS=:; echo "${jars[*]}"; }

# dump makes the archive named by its argument from the class list of a training run.
dump() {
  mkdir /data/archive
  describe >"/data/archive/$1.jars"
  jars=("${pointers[@]}" "${jars[@]}")
  java -Xshare:dump -XX:SharedClassListFile=/data/classes "-XX:SharedArchiveFile=/data/archive/$1.jsa" -cp "$(classpath)"
}
