lab: {preset: plaintext}
change: env.java.opts.all is set to one option of the user's, in place of the shipped list.
break:
  steps:
    - change:
        config: {env.java.opts.all: -Duser.timezone=UTC}
