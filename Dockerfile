FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip package

# src/test/cluster/operator-image.sh packs the same layout for the tests, and reads USER and ENTRYPOINT from here.
FROM eclipse-temurin:17-jre
COPY --from=build /src/target/coxswain.jar /opt/coxswain/coxswain.jar
USER 65532:65532
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=0.1", "-Xms64m", "-Xmn32m", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/coxswain/coxswain.jar"]
CMD ["run"]
