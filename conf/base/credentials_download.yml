# Put no key here. Set these variables, or repeat this entry in conf/local/credentials.yml.
alpaca:
  key_id: ${oc.env:APCA_API_KEY_ID,null}
  secret_key: ${oc.env:APCA_API_SECRET_KEY,null}
