<?xml version="1.0" encoding="UTF-8"?>
{%- macro count(element) %}{{ cases | selectattr("element", "eq", element) | list | length }}{% endmacro %}
<testsuites>
  <testsuite name="tce" tests="{{ cases | length }}" failures="{{ count('failure') }}" errors="{{ count('error') }}" skipped="{{ count('skipped') }}" time="{{ seconds }}">
  {%- for case in cases %}
    <testcase classname="{{ case.class }}" name="{{ case.name }}" time="{{ seconds if loop.first else 0 }}">
    {%- if case.element %}
      <{{ case.element }} message="{{ case.message }}"{% if case.element != "skipped" %} type="{{ case.class }}"{% endif %}>{{ case.text }}</{{ case.element }}>
    {% endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
</testsuites>
