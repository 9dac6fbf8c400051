FROM maven:3.9-eclipse-temurin-17 AS java
FROM node:22-bullseye-slim AS node

FROM gcr.io/oss-fuzz-base/base-builder-rust

# The base image's own packages of these are too old. build.sh bundles the JDK and Node.js.
COPY --from=java /opt/java/openjdk /opt/jdk
COPY --from=java /usr/share/maven /opt/maven
COPY --from=node /usr/local/bin/node /opt/node/bin/node
ENV JAVA_HOME=/opt/jdk
ENV PATH=/opt/jdk/bin:/opt/maven/bin:/opt/node/bin:$PATH

COPY . $SRC/tce
COPY .clusterfuzzlite/build.sh $SRC/build.sh
WORKDIR $SRC/tce
