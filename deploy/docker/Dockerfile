# From the root of a checkout: docker build -f deploy/docker/Dockerfile -t indexwhen .
FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir "/src[notify]"
RUN useradd --uid 10001 indexwhen && install -d -o 10001 -m 700 /state
USER 10001
ENV INDEXWHEN_STATE=/state
ENTRYPOINT ["indexwhen"]
# A container started without its volume must fail, and not take a new baseline.
CMD ["run", "--expect-state"]
