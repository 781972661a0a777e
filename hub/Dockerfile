# The students' image for the Helm chart: docker build -f hub/Dockerfile .
# Students can read the whole image, so each COPY names its files. The notebooks
# are not among them: the course link delivers those.
FROM python:3.15 AS build
WORKDIR /source
COPY LICENSE README.md hatch_build.py pyproject.toml requirements.txt ./
COPY regression_course regression_course/
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheels .

FROM python:3.15
COPY --from=build /wheels /wheels/
COPY hub/course_link.py hub/requirements.txt /opt/course/hub/
COPY hub/course_hub/__init__.py hub/course_hub/mirror.py /opt/course/hub/course_hub/
RUN pip install --no-cache-dir -r /opt/course/hub/requirements.txt /wheels/*.whl \
    && chmod -R a+rX /opt/course \
    && useradd --create-home --uid 1000 jovyan
ENV PYTHONPATH=/opt/course/hub
USER jovyan
WORKDIR /home/jovyan
