# Values for JupyterHub's Helm chart; docs/hub.md names its version.
# Copy this file out of the clone, then replace every value that contains "example".
hub:
  extraEnv:
    OAUTH_CLIENT_SECRET: # read from a Kubernetes Secret; never write it into a file
      valueFrom:
        secretKeyRef:
          name: course-hub-oauth
          key: client-secret
  config:
    JupyterHub:
      authenticator_class: generic-oauth
      subdomain_host: https://hub.example.edu
      cookie_host_prefix_enabled: true
    Authenticator:
      allow_all: false
      allow_existing_users: false
      allowed_users: [example-student]
    GenericOAuthenticator: # your university's OAuth provider
      client_id: example
      oauth_callback_url: https://hub.example.edu/hub/oauth_callback
      authorize_url: https://login.example.edu/authorize
      token_url: https://login.example.edu/token
      userdata_url: https://login.example.edu/userinfo
      scope: [openid, profile]
      username_claim: preferred_username # a claim that students cannot edit

proxy:
  https:
    enabled: true
    type: secret
    secret:
      name: example-tls # for hub.example.edu and *.hub.example.edu

singleuser:
  image: # built from hub/Dockerfile
    name: registry.example.edu/regression-course
    tag: "1"
  cmd: [jupyterhub-singleuser, --ServerApp.jpserver_extensions=course_link=True]
  extraEnv:
    # The zip on your course's website. Never your repository: students can read this.
    COURSE_ZIP_URL: https://course.example.edu/regression-course.zip
    OMP_NUM_THREADS: "1"
  cpu:
    guarantee: 0.2
    limit: 1
  memory:
    guarantee: 768M
    limit: 2G
  storage:
    capacity: 1Gi

cull:
  enabled: true
  timeout: 3600
  every: 300
