<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="tce" tests="{{ cases | length }}" failures="{{ failures }}" errors="{{ errors }}" skipped="{{ skipped }}" time="{{ seconds }}">
  {%- for case in cases %}
    <testcase classname="{{ case.class }}" name="{{ case.name }}">
    {%- if case.element %}
      <{{ case.element }} message="{{ case.message }}">{{ case.text }}</{{ case.element }}>
    {% endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
</testsuites>
