<!-- Goes in dialplan/default/. -->
<include>
  <!-- FreeSWITCH hears and speaks through UniMRCP, and asks `ivr.http`. -->
  <extension name="steward">
    <condition field="destination_number" expression="^9000$">
      <action application="set" data="steward_url=http://127.0.0.1:8080/chat"/>
      <action application="set" data="steward_person=user/1000"/>
      <action application="lua" data="steward.lua"/>
    </condition>
  </extension>

  <!-- Steward hears and speaks by itself, on `ivr.sip`. -->
  <extension name="steward-sip">
    <condition field="destination_number" expression="^9001$">
      <action application="set" data="continue_on_fail=true"/>
      <action application="set" data="hangup_after_bridge=true"/>
      <action application="bridge" data="sofia/internal/steward@127.0.0.1:5070"/>
      <action application="bridge" data="user/1000"/>
    </condition>
  </extension>
</include>
