var w={turnsPerSecond:2};var L=class{constructor(e,t=()=>{}){this.size=e;this.onMove=t;this.centre=[e[0]/2,e[1]/2]}size;onMove;zoom=1;centre;#e=[1,1];get scale(){return this.zoom*Math.min(this.#e[0]/this.size[0],this.#e[1]/this.size[1])}aim(e,t){this.#e=t,this.centre=$(n=>{let i=Math.min(this.size[n],t[n]/this.scale)/2;return Math.max(i,Math.min(this.size[n]-i,this.centre[n]))}),e.translate(t[0]/2,t[1]/2),e.scale(this.scale,this.scale),e.translate(-this.centre[0],-this.centre[1]),e.beginPath(),e.rect(0,0,...this.size),e.clip(),e.imageSmoothingEnabled=!1}onBoard(e){return $(t=>this.centre[t]+(e[t]-this.#e[t]/2)/this.scale)}zoomBy(e,t=$(n=>this.#e[n]/2)){let n=this.onBoard(t);this.zoom=Math.max(1,Math.min(24,this.zoom*e));let i=this.onBoard(t);this.centre=$(s=>this.centre[s]+n[s]-i[s]),this.onMove()}panBy(e){this.centre=$(t=>this.centre[t]-e[t]/this.scale),this.onMove()}approach(e,t){this.centre=$(n=>this.centre[n]+(e[n]-this.centre[n])*t)}listen(e,t){let n=new Map,i=()=>{let[s,a]=n.values();return Math.hypot(s[0]-a[0],s[1]-a[1])||1};e.onwheel=s=>{if(!s.ctrlKey&&!t())return;s.preventDefault();let a=Math.max(-1,Math.min(1,s.deltaY/(s.deltaMode?3:100)));this.zoomBy(1.3**-a,[s.offsetX,s.offsetY])},e.ondblclick=s=>{this.zoomBy(this.zoom>1?0:4,[s.offsetX,s.offsetY])},e.onpointerdown=s=>{e.setPointerCapture(s.pointerId),n.set(s.pointerId,[s.offsetX,s.offsetY])},e.onlostpointercapture=s=>n.delete(s.pointerId),e.onpointermove=({pointerId:s,offsetX:a,offsetY:l})=>{let[o,u]=[n.get(s),[a,l]];if(!o||!u)return;let d=n.size>1&&i();n.set(s,u),d&&this.zoomBy(i()/d,u),this.panBy($(p=>(u[p]-o[p])/n.size))}}};function $(r){return[r(0),r(1)]}var G="#12161c",mt="#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff",Oe=["circle","square","diamond","triangle"],ft={square:4,diamond:4,triangle:3,hexagon:6,star:10},Pe=mt.split(" "),A=r=>Pe[r%Pe.length],Q=r=>Oe[r%Oe.length];function B(r,e,[t,n],i){if(e==="circle"){r.moveTo(t+i,n),r.arc(t,n,i,0,2*Math.PI);return}let s=ft[e];for(let a=0;a<s;a++){let l=2*Math.PI*(a+(e==="square"?.5:0))/s,o=e==="star"?a%2?.65:1.4:.85+1.5/s,[u,d]=[Math.sin(l)*i*o,-Math.cos(l)*i*o];r[a?"lineTo":"moveTo"](t+u,n+d)}r.closePath()}function K(r,e,t,n){r.beginPath();for(let i of e)r.lineTo(...i);r.strokeStyle=t,r.lineWidth=n,r.stroke()}function Le(r,[e,t],n,i){for(let s of[n,-n]){let a=[[e-n,t-s],[e+n,t+s]];K(r,a,i,n/2)}}function ee(r,e,t,n,i="#fff"){r.save(),r.translate(...t),r.scale(n/16,n/16),Object.assign(r,{textAlign:"center",textBaseline:"middle",lineJoin:"round"}),Object.assign(r,{font:"600 16px system-ui, sans-serif",lineWidth:4}),Object.assign(r,{strokeStyle:G,fillStyle:i}),r.strokeText(e,0,1),r.fillText(e,0,1),r.restore()}function c(r,e,...t){let n=document.createElement(r);return e&&(n.className=`lv-${e}`),y(n,...t)}function y(r,...e){return r.replaceChildren(...e.filter(t=>!!t)),r}function T(r,e,t){let n=Object.assign(c("button","button",r),{type:"button",title:e,onclick:t});return n.ariaLabel=e,n}function O(r){let[e,t]=["svg","path"].map(n=>document.createElementNS("http://www.w3.org/2000/svg",n));return e.setAttribute("viewBox","0 0 16 16"),t.setAttribute("d",r),e.append(t),e}function P(r){let e=r.className.startsWith("lv-"),t=e?devicePixelRatio:1,n=e?r.clientWidth:r.width,i=e?r.clientHeight:r.height,[s,a]=[n,i].map(o=>Math.round(o*t));(r.width!==s||r.height!==a)&&Object.assign(r,{width:s,height:a});let l=r.getContext("2d");return l.reset(),l.scale(t,t),l.fillStyle=G,l.fillRect(0,0,n,i),{pen:l,width:n,height:i}}function R(r,e,t){let n=0,i=()=>{n||=requestAnimationFrame(()=>{n=0,t()})},s=new ResizeObserver(i);return s.observe(r),e.addEventListener("abort",()=>{s.disconnect(),cancelAnimationFrame(n)}),i}var ht=40;function Re(r){let{note:e,marks:t}=Object(r),n=e===void 0&&t===void 0?r:e;return typeof n=="string"?n:JSON.stringify(n,null,1)??""}function _e(r,e,t,n,i){let{marks:s}=Object(e);for(let a of Array.isArray(s)?s:[]){let{at:l,to:o,radius:u,text:d,color:p}=Object(a);if(!Ae(l))continue;let m=typeof p=="string"&&CSS.supports("color",p)?p:i,[h,g]=t(l),f=t([l[0]+(Number.isFinite(u)?Number(u):0),l[1]]),v=Math.hypot(f[0]-h,f[1]-g)||Math.max(.7,6/n);if(Ae(o)){let[x,k]=t(o,l),M=Math.atan2(k-g,x-h),b=S=>[x-Math.cos(M+S)*9/n,k-Math.sin(M+S)*9/n];K(r,[[h,g],[x,k],b(.5),[x,k],b(-.5)],m,1.5/n)}else r.beginPath(),B(r,"circle",[h,g],v),Object.assign(r,{strokeStyle:m,lineWidth:1.5/n}).stroke();typeof d=="string"&&ee(r,d.slice(0,ht),[h,g-v-8/n],12/n,m)}}function Ae(r){return Array.isArray(r)&&r.length===2&&r.every(Number.isFinite)}var gt=60,j=r=>ve(r,()=>w.frameText?.(r)),te=r=>ve(r,()=>w.viewText?.(r));function Ce(r,e){return ve(r,()=>{let t=w.moveLabel?.(r,e);return t?`${z(r)}: ${t}`:void 0})}function ve(r,e){try{return e()??z(r)}catch(t){return`The game's painter failed: ${t}

${z(r)}`}}function z(r,e=""){let t=JSON.stringify(r)??"";if(t.length<=gt||typeof r!="object"||!r||Array.isArray(r)&&r.every(s=>JSON.stringify(s).length<16))return t;let n=`${e} `,i=Array.isArray(r)?r.map(s=>e?JSON.stringify(s):z(s,n)):Object.entries(r).map(([s,a])=>`${JSON.stringify(s)}: ${z(a,n)}`);return`${t[0]}
${n}${i.join(`,
${n}`)}
${e}${t.at(-1)}`}var vt=24,W=class{constructor(e,t){this.playback=e;let n=w.size?.(e.outline.map)??[4,3];if(this.camera=new L(n,()=>this.repaint()),this.element.style.aspectRatio=n.join("/"),this.#e.role="img",this.#e.ariaLabel=`The board ${e.outline.map.id}`,this.repaint=R(this.#e,t,()=>this.#i()),w.draw)this.element.append(this.#e,this.#n),e.on("moment tween",()=>this.#i());else{let i=this.element.appendChild(c("pre","text"));i.classList.toggle("lv-painted",!!w.frameText),e.on("moment",()=>{let s=e.moment?.eye?.view??null;i.textContent=s===null?j(e.moment?.frames[0]):te(s)})}}playback;element=c("div","board");camera;showsMarks=!0;follows=!1;repaint;#e=c("canvas","canvas");#n=c("div","tip");#t;listen(e){this.camera.listen(this.#e,e);let t=n=>{this.#t=n,this.repaint()};this.#e.onmousemove=({offsetX:n,offsetY:i})=>t([n,i]),this.#e.onmouseleave=()=>t()}follow(e){this.follows=e;let t=e?Math.max(...this.camera.size)/vt:1;this.camera.zoomBy(t/this.camera.zoom)}#i(){try{this.#r()}catch(e){this.#n.textContent=`The game's painter failed: ${e}`}}#r(){let{moment:e,progress:t,outline:n,isPlaying:i}=this.playback;if(!e||!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:s,width:a,height:l}=P(this.#e),[o,...u]=e.frames,d=e.eye&&{...e.eye,action:e.eye.record.action},p={board:n.map,frame:o,earlier:u,progress:t,eye:d,scale:1},m=this.follows&&w.focus?.(p);m&&this.camera.approach(m,i?.08:1),this.camera.aim(s,[a,l]),p.scale=this.camera.scale,s.save(),w.draw?.(s,p),s.restore();let h=(f,v)=>w.place?.(f,n.map,v)??f;for(let[f,v]of this.showsMarks?e.notes.entries():[])_e(s,v,h,p.scale,A(f));let g=this.#t&&w.describe?.(this.camera.onBoard(this.#t),p);this.#n.textContent=g??"",this.#e.style.touchAction=this.camera.zoom>1?"none":"pan-y"}};var yt=new Map([["never_joined","did not join in time"],["exited","crashed or exited"],["strikes","had too many strikes"],["silent","stopped answering"],["over_budget","sent more than a match allows"],["out_of_time","ran out of time"],["illegal_move","made an illegal move"],["no_move","made no move"],["resigned","resigned"],["abandoned","left the game"]]);function V({seats:r,lastTurn:e},t){let{forfeit:n,forfeit_tick:i,forfeit_detail:s,stop:a}=r[t],l=typeof a=="string"&&a.slice(0,40),o=l?` (${l})`:"";if(!n){let p={seat:t,turn:e,brief:`stopped: ${l}`};return l?{...p,cause:`was stopped${o}`}:void 0}let u=String(n).slice(0,40),d=s?`: ${String(s).slice(0,400)}`:"";return{seat:t,turn:Math.min(i??0,e),brief:`forfeit: ${u}${o}`,cause:`${yt.get(u)??`forfeited (${u})`}${o}${d}`}}function Y(r){return r.seats.flatMap((e,t)=>V(r,t)??[])}var Ne="button,select,summary",bt=[" ","?"];function $e(r,e,t){let n=null;r.addEventListener("pointerdown",({target:i})=>{n=i.closest(Ne)}),r.addEventListener("focusout",({target:i})=>{i===n&&document.activeElement!==n&&(n=null)}),r.tabIndex=0,r.onkeydown=i=>{let[s,a]=[i.key.toLowerCase(),i.target];if(s==="escape"&&t())return i.preventDefault();let l=a!==n&&a.matches(s===" "?Ne:"select"),o=i.ctrlKey||i.metaKey||i.altKey;l||o||!Object.hasOwn(e,s)||(i.preventDefault(),a===n&&r.focus({preventScroll:!0}),(!i.repeat||!bt.includes(s))&&e[s](i.shiftKey?10:1))}}var ye=[.1,.25,.5,1,2,4,8,16,32],_={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",back:"M3 3h2v10H3zM13 3v10L6 8z",forward:"M11 3h2v10h-2zM3 3v10l7-5z",event:"M1 4l5 4-5 4zM11 3l4 5-4 5-4-5z",theme:"M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5a5.5 5.5 0 010 11z",follow:"M7 0h2v4H7zM7 12h2v4H7zM0 7h4v2H0zM12 7h4v2h-4zM8 6a2 2 0 100 4 2 2 0 000-4z",fit:"M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z"};function ze({root:r,playback:e,help:t},n,i){let s=b=>{let S=Y(e.outline).map(({turn:E})=>E);e.seek(i.eventBeside(e.turn,b,S)??e.turn)},a=()=>ye.find(b=>b>e.speed)??e.speed,l=()=>ye.findLast(b=>b<e.speed)??e.speed,o={" ":()=>e.toggle(),arrowleft:b=>e.step(-b),arrowright:b=>e.step(b),home:()=>e.seek(e.first),end:()=>e.seek(e.last),"[":()=>s(-1),"]":()=>s(1),arrowup:()=>e.setSpeed(a()),arrowdown:()=>e.setSpeed(l()),"+":()=>n.camera.zoomBy(1.5),"=":()=>n.camera.zoomBy(1.5),"-":()=>n.camera.zoomBy(.6666666666666666),0:()=>p(!1),f:()=>p(!n.follows),v:()=>e.setSeat((e.seat??-1)+1),m:()=>Object.assign(n,{showsMarks:!n.showsMarks}).repaint(),t:()=>xt(r),"?":()=>t.toggle()},u=(b,S,E)=>T(b,S,()=>o[E](1));$e(r,o,()=>{let b=t.isOpen;return t.toggle(!1),b});let d=u(O(_.follow),"Follow the fighting","f"),p=b=>{n.follow(b),d.ariaPressed=String(b)},m=[u("+","Zoom in","+"),u("\u2212","Zoom out","-")],h=u(O(_.fit),"Fit the board","0"),g=w.draw&&c("div","zoom",...m,h,w.focus&&d),f=u("","Play"," "),v=c("span","clock"),x=[...new Set([...ye,e.speed])].sort((b,S)=>b-S),k=c("select","button",...x.map(b=>new Option(`${b}\xD7`,`${b}`)));return k.ariaLabel="Speed",k.onchange=()=>e.setSpeed(Number(k.value)),e.on("moment state",()=>{let b=e.isPlaying?"Pause":"Play";(f.title!==b||!f.firstChild)&&(y(f,O(e.isPlaying?_.pause:_.play)),Object.assign(f,{title:b,ariaLabel:b})),k.value!==`${e.speed}`&&(k.value=`${e.speed}`),v.textContent=wt(e)}),{buttons:c("div","controls",f,u(O(_.back),"Step back","arrowleft"),u(O(_.forward),"Step forward","arrowright"),u(O(_.event),"Next event","]"),k,v,u(O(_.theme),"Light or dark","t"),u("?","Keys and legend","?")),camera:g}}function wt({turn:r,last:e,outline:t}){let n=Math.floor(r*(t.settings?.step_ms??0)/1e3),i=`${Math.floor(n/60)}:${String(n%60).padStart(2,"0")}`;return[`${r} / ${e}`,t.settings?.step_ms&&i,t.isLive&&"live"].filter(Boolean).join(" \xB7 ")}function xt(r){let e=matchMedia("(prefers-color-scheme: dark)").matches?"dark":"light";r.dataset.theme=(r.dataset.theme??e)==="dark"?"light":"dark"}var kt=/^[a-z][a-z0-9_-]*$/;function Ie(r,e){return(r.outline.forks??[]).map(({tick:t,match_id:n,seats:i})=>{let s=Object.assign(c("button","link",`tick ${t}`),{type:"button"});s.onclick=()=>r.step(t-r.turn);let a=i.map(({name:o})=>o).join(" v "),l=e&&t>0&&` Until then: ${a}.`;return c("div","forked","Forked at ",s,` from match ${n}.`,l)})}function He(r,e){let{game:t}=r.outline;e??=`leitai play ${kt.test(t)?t:"GAME"} --from replay.json.gz`;let n=c("pre","command"),i=c("p","hint"),s=T("Copy","Copy the command",()=>{r.step((r.moment?.turn??0)-r.turn),getSelection()?.selectAllChildren(n),document.execCommand("copy")&&y(s,"Copied")}),a=c("span","heading","What if"),l=c("div","whatif",c("div","title",a,s),n,i);return r.on("moment state",()=>{let{moment:o,outline:u}=r;l.hidden=u.isLive||!o;let d=o?.turn===u.lastTurn,p=d?"":`${e} --turn ${o?.turn}`;if(i.firstChild&&n.textContent===p)return;n.hidden=s.hidden=d,y(n,p),s.textContent!=="Copy"&&y(s,"Copy"),y(i,d?"The match is over. Step back to play on from an earlier tick.":"Plays on from this tick. Name any bots after the game, one for each seat.")}),l}var I=10;function be(r,e,t){let n=c("canvas","canvas"),i=c("div","tabs"),s="",a=R(n,t,()=>{let{pen:o,width:u,height:d}=P(n),{first:p,last:m,turn:h}=r,g=S=>I+(S-p)/(m-p||1)*(u-2*I),f=St(e.series.get(s)??[],p,m,u),v=f.flatMap(([,S])=>S),[x,k]=[Math.min(0,...v),Math.max(1,...v)],M=S=>I+(k-S)/(k-x)*(d-2*I);o.fillStyle="#ffffff22";for(let S of[x,k])o.fillRect(0,M(S),u,1);for(let S of r.outline.seats.keys()){let E=f.map(([D,pt])=>[g(D),M(pt[S])]);K(o,E,A(S),1.5);let Z=E.findLast(([D])=>D<=g(h));o.beginPath(),Z&&B(o,Q(S),Z,3.5),o.fillStyle=A(S),o.fill()}o.fillStyle="#ffffff88",o.fillRect(g(h),0,1,d);let b=k.toLocaleString("en");ee(o,b,[6+3.5*b.length,I],11,"#c5ccd6")}),l=o=>{s=o,n.ariaLabel=`A graph of each seat's ${o}`;for(let u of i.children)u.ariaPressed=String(u.textContent===o);a()};return e.addEventListener("change",()=>{let o=[...e.series.keys()];o.length>i.children.length&&(y(i,...o.map(u=>T(u,`Graph ${u}`,()=>l(u)))),l(s||o[0])),a()}),r.on("moment state",a),n.role="img",n.onpointerdown=n.onpointermove=({buttons:o,offsetX:u})=>{let d=(u-I)/(n.clientWidth-2*I);o&&r.seek(r.first+d*(r.last-r.first))},c("div","graph",i,c("div","plot",n))}function St(r,e,t,n){let i=[];for(let s=e,a=e;s<=t;s++)r[s]&&(s>=a||s===t)&&(i.push([s,r[s]]),a=s+(t-e)/n);return i}var J=class extends EventTarget{series=new Map;markers=[];failures=[];done=0;constructor(e){super(),e.onFindings=t=>this.#e(t),e.call("survey")}eventBeside(e,t,n){let i={},s=this.markers.flatMap(({kind:a,turn:l})=>{let o=a!=="raze"&&l-i[a]<=12;return i[a]=l,o?[]:[l]});return s.push(...n),s.sort((a,l)=>a-l),t>0?s.find(a=>a>e):s.findLast(a=>a<e)}#e({samples:e,markers:t,failures:n,done:i}){for(let{turn:s,measures:a}of e)for(let[l,o]of Object.entries(a)){let u=this.series.get(l)??[];u[s]=o,this.series.set(l,u)}this.markers.push(...t),this.failures.push(...n??[]),n?.length&&this.dispatchEvent(new Event("failures")),this.done=i,this.dispatchEvent(new Event("change"))}};function je(r,e){let t=e.filter(({seat:d})=>d===r.seat),n=r.refusals.map(d=>t.find(p=>Mt(p,d))??d),i=t.filter(d=>d.givenTick===r.tick&&!n.includes(d)),s=[...n,...i],a=new Map;for(let{reason:d}of s)a.set(d,(a.get(d)??0)+1);let l=r.record.refused,o=[Be(Object.entries(l?.counts??{}),"by the referee"),Be([...a],"by the rules")],u=[...l?.first??[],...s].map(d=>Tt(d,r.tick));return{summary:o.filter(Boolean).join(`
`),lines:u}}function Mt(r,e){return["failedTick","actor","reason"].every(t=>r[t]===e[t])}function Be(r,e){let t=r.map(([n,i])=>`${i} ${n}`).join(", ");return t&&`${t} ${e}`}function Tt({reason:r,order:e,givenTick:t,failedTick:n},i){let s=t!==void 0&&t!==i?`given on tick ${t}, `:"",a=n===void 0?"":` (${s}failed on tick ${n})`;return`${r} ${JSON.stringify(e)}${a}`}function H(r){let e=c("span","swatch",c("span",Q(r)));return e.style.color=A(r),e}function we(r,e,t){let n=c("div","seats");for(let i of r.outline.seats.keys()){let[s,a]=[c("span","result"),c("span","numbers")],l=c("span","name",e(i));r.on("moment",()=>{let p=e(i,r.moment?.turn);l.textContent!==p&&y(l,p)});let o=t>0&&c("span","hint",`${i}`),u=t>0&&r.outline.seats[i].human,d=c(t?"button":"div","seat",H(i),o,l,!!u&&c("span","hint","person"),s,a);n.append(d),t&&(Object.assign(d,{type:"button",title:`See as seat ${i} did`}),d.onclick=()=>r.setSeat(r.seat===i?void 0:i),r.on("moment state",()=>{let{moment:p,outline:m}=r;if(!p)return;d.ariaPressed=String(r.seat===i);let h=Object.entries(w.measures?.(p.frame)??{}).slice(0,t);y(a,h.map(([k,M])=>`${k} ${M[i]}`).join(" \xB7 "));let f=p.turn===m.turns&&`rank ${m.ranks?.[i]}`,v=V(m,i),x=v&&v.turn<=p.turn&&v.brief;s.title=x?v.cause:"",y(s,[x,f].filter(Boolean).join(" \xB7 "))}))}return n}function Ue(r,e,t){let[n,i,s]=[1,2,3].map(()=>c("div","facts")),a=c("pre","view"),l=c("details","",c("summary","","The view that it was sent"),a),o=()=>y(a,l.open&&z(r.moment?.eye?.view));l.ontoggle=o;let u=()=>{let d=r.moment?.eye,{summary:p="",lines:m=[]}=d?je(d,e.failures):{},h=[c("div","warning",F("Refused",p)),c("pre","refused",m.join(`
`))];y(i,...p?h:[])};return e.addEventListener("failures",u),r.on("moment",()=>{let d=r.moment,m=c("p","hint",r.seat===void 0?"Choose a seat to see what its bot saw, and what it did.":"It has had no view yet."),{eye:h,turn:g}=d;y(n,...h?Ot(g,h,t,r.outline):[m]),u(),y(s,...Et(d)),l.hidden=!h,o()}),c("div","inspector",n,i,s,l)}function Et({notes:r,notesTick:e,turn:t,eye:n}){let i=r.flatMap((a,l)=>{let o=Re(a);return o?c("div","note",H(l),c("span","",o)):[]});return[i.length>0&&!n&&e!==t&&c("p","hint",`Notes of tick ${e}`),...i]}function Ot(r,e,t,n){let{action:i,action_digest:s,illegal_action:a,strike:l}=e.record,{turn_ms:o,meter:u}=n.settings??{},{startup_us:d,human:p}=n.seats[e.seat],m=n.timeTotals&&Fe(e.timeUs),h=o&&!p?` of ${o}`:"",g=Fe(d),f=e.tick===r?"on tick":"was last asked on tick",v=V(n,e.seat),x=s?i:a??void 0;return[c("div","heading",`${t(e.seat,e.tick)} ${f} ${e.tick}`),m&&F("Time",`${m}${h}${u?", metered":""}`),g&&F("Start-up",g),!!l&&c("div","warning",F("Strike",l)),F("Action",c("pre","action",x===void 0?"none":Ce(x,e.view))),v&&v.turn<=r&&c("div","warning",F("Out",v.cause))]}function Fe(r){return typeof r=="number"?`${(r/1e3).toFixed(3)} ms`:void 0}function F(r,e){return c("div","fact",c("span","hint",r),e)}var Pt=40;function ne(){if(!Array.isArray(w.legend))return w.legend;let r=w.legend.map(({label:t,draw:n})=>{let i=c("div",n?"entry":"heading",n&&xe(n,Pt),t);return i.style.cssText=n?"display:flex;align-items:center;gap:6px":"grid-column:1/-1",i}),e=c("div","legend",...r);return e.style.cssText="display:grid;grid-template-columns:repeat(auto-fill,minmax(130px,1fr));gap:4px",e}function xe(r,e){let t=c("canvas","picture");t.width=t.height=Math.round(e*devicePixelRatio),t.style.cssText=`flex:none;width:${e}px;height:${e}px;border-radius:4px;background:${G}`;let n=t.getContext("2d");return n.scale(t.width,t.width),r(n,e),t}var Ge="On the timeline: \u25AE battle  \u25C6 raze  \u2715 strike  ! crash or other forfeit  \u2691 fork",De=2;function Ke(r,e,t,n){let i=c("canvas","canvas"),s=Object.assign(c("input","slider"),{type:"range",ariaLabel:"Tick"}),a=c("div","timeline",i,s,Lt(r,t));s.oninput=()=>r.seek(s.valueAsNumber);let l=R(i,n,()=>{let{pen:o,width:u,height:d}=P(i),{first:p,last:m,turn:h,outline:g}=r,f=M=>De+(M-p)/(m-p||1)*(u-2*De);o.fillStyle="#ffffff24",o.fillRect(0,0,f(h),d);let v=new Map;for(let{kind:M,turn:b,weight:S}of e.markers){let E=3*Math.floor(f(b)/3);M==="battle"&&v.set(E,(v.get(E)??0)+S)}let x=Math.max(...v.values());o.fillStyle="#9aa7b8";for(let[M,b]of v)o.fillRect(M,d,2,-3-(d-14)*Math.sqrt(b/x));let k=new Set;for(let{kind:M,turn:b}of e.markers){let S=`${M} ${Math.round(f(b)/4)}`;M==="battle"||k.has(S)||(k.add(S),o.beginPath(),M==="strike"?Le(o,[f(b),d-6],3,"#ff7b5c"):B(o,"diamond",[f(b),7],3.5),o.fillStyle="#f0e442",o.fill())}o.fillStyle="#5fd6a4";for(let{tick:M}of g.forks??[])o.fillRect(f(M)-1,0,2,d),o.fillRect(f(M),0,9,7);o.fillStyle="#ff5c5c";for(let M of Y(g))o.fillRect(f(M.turn)-1,0,2,d);o.fillStyle="#ffffff66",e.done<1&&o.fillRect(0,0,f(e.done*g.lastTurn),1)});return e.addEventListener("change",()=>{a.ariaBusy=String(e.done<1),l()}),r.on("moment state",()=>{Object.assign(s,{min:r.first,max:r.last,value:r.turn}),l()}),a}function Lt(r,e){let t=c("div","forfeits"),n="";return r.on("moment state",()=>{let{first:i,last:s,outline:a}=r,l=Y(a).filter(({turn:o})=>i<=o&&o<=s);if(n!==JSON.stringify(l)){n=JSON.stringify(l);let o=[...new Set(l.map(({turn:u})=>u))].map(u=>{let d=l.filter(h=>h.turn===u),p=d.map(({seat:h,cause:g})=>`Tick ${u}: ${e(h,u)} ${g}`),m=T("!",p.join(`
`),()=>r.step(u-r.turn));return m.style.cssText=`--turn: ${u}; background: ${A(d[0].seat)}`,m});y(t,...o)}t.style.cssText=`--first: ${i}; --turns: ${s-i||1}`}),t}var At=[["Space","play or pause"],["\u2190 \u2192","step; with Shift, ten ticks"],["Home End","first or last tick"],["[ ]","last or next event"],["\u2191 \u2193","faster or slower"],["+ \u2212 0","zoom in, out, or to fit; or use the wheel, and drag"],["F","follow the fighting"],["V","see as the next seat did"],["M","bots' marks"],["T","light or dark"],["? Esc","open or close this help"]],re=class{constructor(e){this.onToggle=e}onToggle;element=Object.assign(c("div","help"),{hidden:!0});get isOpen(){return!this.element.hidden}toggle(e=!this.isOpen){e!==this.isOpen&&(this.element.firstChild||this.#e(),this.element.matches(":focus-within")&&this.element.closest(".leitai-viewer")?.focus({preventScroll:!0}),this.element.hidden=!e,this.onToggle?.(e))}#e(){let e=At.map(([n,i])=>c("div","key",c("kbd","",n),i)),t=[Ge,ne()].map(n=>c("div","part",n));this.element.append(T("\u2715","Close the help",()=>this.toggle(!1)),...e,...t)}};var ie=class extends EventTarget{constructor(t,n,i,s){super();this.source=t;this.outline=n;this.settings=i;this.life=s;this.speed=Number(i.speed)>0?Number(i.speed):1,this.seat=n.seats[i.seat??-1]&&Number(i.seat),this.seek(i.turn??this.first)}source;outline;settings;life;moment;progress=1;isPlaying=!1;speed;seat;turn=0;#e;#n=!1;#t=!1;#i=0;get first(){return ke(this.settings.from??0,0,this.last)}get last(){return ke(this.settings.to??this.outline.lastTurn,0,this.outline.lastTurn)}on(t,n){for(let i of t.split(" "))this.addEventListener(i,n)}async seek(t){if(this.turn=ke(t,this.first,this.last),this.#e=t>this.last?t:void 0,this.#i++,this.#t=!0,this.#a("state"),!this.#n){for(this.#n=!0;this.#t;)this.#t=!1,this.#o(await this.#s(this.turn),1);this.#n=!1,this.isPlaying&&this.#c(this.#i)}}step(t){this.isPlaying=!1,this.seek(this.turn+t)}play(){this.isPlaying=!0,this.seek(this.turn>=this.last&&!this.#r?this.first:this.turn)}toggle(){this.isPlaying?this.step(0):this.play()}setSpeed(t){this.speed=t,this.#a("state")}setSeat(t){this.seat=this.outline.seats[t??-1]&&t,this.seek(this.turn)}grow(t){let n=this.turn===this.last;this.outline=t,n&&!this.isPlaying?this.seek(this.#e??this.turn):this.#a("state")}get#r(){return this.outline.isLive&&this.turn!==this.settings.to}get#l(){return this.speed*this.settings.turnsPerSecond}async#c(t){let n=()=>t===this.#i&&!this.life.aborted,i=()=>{let a=Math.ceil(this.#l/25);return this.turn<this.last?this.#s(Math.min(this.turn+a,this.last)):this.settings.loops&&!this.#r?this.#s(this.first):void 0},s=performance.now();for(let a=i();n()&&(a||this.#r);){let l=await(a??We().then(()=>{}));if(!n())return;let o=l?l.turn-this.turn:0;if(this.turn+=o,a=i(),!l)continue;let u=Math.max(1,o)/this.#l*1e3;s=Math.max(s,performance.now()-u/2)+u;let d=o===1&&(l.eye?.tick??l.turn)===l.turn;this.#o(l,d?0:1);do{if(await We(),!n())return;d&&(this.progress=Math.max(0,Math.min(1,1-(s-performance.now())/u))),this.#a("tween")}while(performance.now()<s);a??=i()}n()&&this.step(0)}#s(t){return this.source.call("moment",t,this.seat)}#o(t,n){this.moment=t,this.progress=n,this.#a("moment")}#a(t){this.dispatchEvent(new Event(t))}};function ke(r,e,t){return Math.max(e,Math.min(t,Math.round(Number(r))||0))}function We(){return new Promise(requestAnimationFrame)}var Se="",Ve='(()=>{var Re={turnsPerSecond:2};function Fe({forks:r},e){return r?.find(n=>e<n.tick)}var _=class extends Error{};var K=typeof leitaiEngine>"u"?void 0:leitaiEngine.digest;function j(r,e){try{return JSON.parse(leitaiEngine.invoke(r,JSON.stringify(e)))}catch(n){let{payload:t,message:i}=n;throw new _(`The game cannot play this replay. ${t?.message??i}`)}}var Ke=ArrayBuffer,w=Uint8Array,ie=Uint16Array,Ye=Int16Array;var se=Int32Array,ce=function(r,e,n){if(w.prototype.slice)return w.prototype.slice.call(r,e,n);(e==null||e<0)&&(e=0),(n==null||n>r.length)&&(n=r.length);var t=new w(n-e);return t.set(r.subarray(e,n)),t},q=function(r,e,n,t){if(w.prototype.fill)return w.prototype.fill.call(r,e,n,t);for((n==null||n<0)&&(n=0),(t==null||t>r.length)&&(t=r.length);n<t;++n)r[n]=e;return r},qe=function(r,e,n,t){if(w.prototype.copyWithin)return w.prototype.copyWithin.call(r,e,n,t);for((n==null||n<0)&&(n=0),(t==null||t>r.length)&&(t=r.length);n<t;)r[e++]=r[n++]};var Ge=["invalid zstd data","window size too large (>2046MB)","invalid block type","FSE accuracy too high","match distance too far back","unexpected EOF"],b=function(r,e,n){var t=new Error(e||Ge[r]);if(t.code=r,Error.captureStackTrace&&Error.captureStackTrace(t,b),!n)throw t;return t},Ae=function(r,e,n){for(var t=0,i=0;t<n;++t)i|=r[e++]<<(t<<3);return i},Xe=function(r,e){return(r[e]|r[e+1]<<8|r[e+2]<<16|r[e+3]<<24)>>>0},Ze=function(r,e){var n=r[0]|r[1]<<8|r[2]<<16;if(n==3126568&&r[3]==253){var t=r[4],i=t>>5&1,s=t>>2&1,a=t&3,o=t>>6;t&8&&b(0);var u=6-i,l=a==3?4:a,d=Ae(r,u,l);u+=l;var p=o?1<<o:i,c=Ae(r,u,p)+(o==1&&256),v=c;if(!i){var x=1<<10+(r[5]>>3);v=x+(x>>3)*(r[5]&7)}v>2145386496&&b(1);var h=new w((e==1?c||v:e?0:v)+12);return h[0]=1,h[4]=4,h[8]=8,{b:u+p,y:0,l:0,d,w:e&&e!=1?e:h.subarray(12),e:v,o:new se(h.buffer,0,3),u:c,c:s,m:Math.min(131072,v)}}else if((n>>4|r[3]<<20)==25481893)return Xe(r,4)+8;b(0)},C=function(r){for(var e=0;1<<e<=r;++e);return e-1},G=function(r,e,n){var t=(e<<3)+4,i=(r[e]&15)+5;i>n&&b(3);for(var s=1<<i,a=s,o=-1,u=-1,l=-1,d=s,p=new Ke(512+(s<<2)),c=new Ye(p,0,256),v=new ie(p,0,256),x=new ie(p,512,s),h=512+(s<<1),g=new w(p,h,s),E=new w(p,h+s);o<255&&a>0;){var R=C(a+1),k=t>>3,L=(1<<R+1)-1,T=(r[k]|r[k+1]<<8|r[k+2]<<16)>>(t&7)&L,m=(1<<R)-1,A=L-a-1,U=T&m;if(U<A?(t+=R,T=U):(t+=R+1,T>m&&(T-=A)),c[++o]=--T,T==-1?(a+=T,g[--d]=o):a-=T,!T)do{var M=t>>3;u=(r[M]|r[M+1]<<8)>>(t&7)&3,t+=2,o+=u}while(u==3)}(o>255||a)&&b(0);for(var O=0,P=(s>>1)+(s>>3)+3,B=s-1,I=0;I<=o;++I){var y=c[I];if(y<1){v[I]=-y;continue}for(l=0;l<y;++l){g[O]=I;do O=O+P&B;while(O>=d)}}for(O&&b(0),l=0;l<s;++l){var f=v[g[l]]++,S=E[l]=i-C(f);x[l]=(f<<S)-s}return[t+7>>3,{b:i,s:g,n:E,t:x}]},Qe=function(r,e){var n=0,t=-1,i=new w(292),s=r[e],a=i.subarray(0,256),o=i.subarray(256,268),u=new ie(i.buffer,268);if(s<128){var l=G(r,e+1,6),d=l[0],p=l[1];e+=s;var c=d<<3,v=r[e];v||b(0);for(var x=0,h=0,g=p.b,E=g,R=(++e<<3)-8+C(v);R-=g,!(R<c);){var k=R>>3;if(x+=(r[k]|r[k+1]<<8)>>(R&7)&(1<<g)-1,a[++t]=p.s[x],R-=E,R<c)break;k=R>>3,h+=(r[k]|r[k+1]<<8)>>(R&7)&(1<<E)-1,a[++t]=p.s[h],g=p.n[x],x=p.t[x],E=p.n[h],h=p.t[h]}++t>255&&b(0)}else{for(t=s-127;n<t;n+=2){var L=r[++e];a[n]=L>>4,a[n+1]=L&15}++e}var T=0;for(n=0;n<t;++n){var m=a[n];m>11&&b(0),T+=m&&1<<m-1}var A=C(T)+1,U=1<<A,M=U-T;for(M&M-1&&b(0),a[t++]=C(M)+1,n=0;n<t;++n){var m=a[n];++o[a[n]=m&&A+1-m]}var O=new w(U<<1),P=O.subarray(0,U),B=O.subarray(U);for(u[A]=0,n=A;n>0;--n){var I=u[n];q(B,n,I,u[n-1]=I+o[n]*(1<<A-n))}for(u[0]!=U&&b(0),n=0;n<t;++n){var y=a[n];if(y){var f=u[y];q(P,n,f,u[y]=f+(1<<A-y))}}return[e,{n:B,b:A,s:P}]},er=G(new w([81,16,99,140,49,198,24,99,12,33,196,24,99,102,102,134,70,146,4]),0,6)[1],rr=G(new w([33,20,196,24,99,140,33,132,16,66,8,33,132,16,66,8,33,68,68,68,68,68,68,68,68,36,9]),0,6)[1],nr=G(new w([32,132,16,66,102,70,68,68,68,68,36,73,2]),0,5)[1],Oe=function(r,e){for(var n=r.length,t=new se(n),i=0;i<n;++i)t[i]=e,e+=1<<r[i];return t},ye=new w(new se([0,0,0,0,16843009,50528770,134678020,202050057,269422093]).buffer,0,36),tr=Oe(ye,0),de=new w(new se([0,0,0,0,0,0,0,0,16843009,50528770,117769220,185207048,252579084,16]).buffer,0,53),ir=Oe(de,3),Y=function(r,e,n){var t=r.length,i=e.length,s=r[t-1],a=(1<<n.b)-1,o=-n.b;s||b(0);for(var u=0,l=n.b,d=(t<<3)-8+C(s)-l,p=-1;d>o&&p<i;){var c=d>>3,v=(r[c]|r[c+1]<<8|r[c+2]<<16)>>(d&7);u=(u<<l|v)&a,e[++p]=n.s[u],d-=l=n.n[u]}(d!=o||p+1!=i)&&b(0)},sr=function(r,e,n){var t=6,i=e.length,s=i+3>>2,a=s<<1,o=s+a;Y(r.subarray(t,t+=r[0]|r[1]<<8),e.subarray(0,s),n),Y(r.subarray(t,t+=r[2]|r[3]<<8),e.subarray(s,a),n),Y(r.subarray(t,t+=r[4]|r[5]<<8),e.subarray(a,o),n),Y(r.subarray(t),e.subarray(o),n)},ar=function(r,e,n){var t,i=e.b,s=r[i],a=s>>1&3;e.l=s&1;var o=s>>3|r[i+1]<<5|r[i+2]<<13,u=(i+=3)+o;if(a==1)return i>=r.length?void 0:(e.b=i+1,n?(q(n,r[i],e.y,e.y+=o),n):q(new w(o),r[i]));if(!(u>r.length)){if(a==0)return e.b=u,n?(n.set(r.subarray(i,u),e.y),e.y+=o,n):ce(r,i,u);if(a==2){var l=r[i],d=l&3,p=l>>2&3,c=l>>4,v=0,x=0;d<2?p&1?c|=r[++i]<<4|(p&2&&r[++i]<<12):c=l>>3:(x=p,p<2?(c|=(r[++i]&63)<<4,v=r[i]>>6|r[++i]<<2):p==2?(c|=r[++i]<<4|(r[++i]&3)<<12,v=r[i]>>2|r[++i]<<6):(c|=r[++i]<<4|(r[++i]&63)<<12,v=r[i]>>6|r[++i]<<2|r[++i]<<10)),++i;var h=n?n.subarray(e.y,e.y+e.m):new w(e.m),g=h.length-c;if(d==0)h.set(r.subarray(i,i+=c),g);else if(d==1)q(h,r[i++],g);else{var E=e.h;if(d==2){var R=Qe(r,i);v+=i-(i=R[0]),e.h=E=R[1]}else E||b(0);(x?sr:Y)(r.subarray(i,i+=v),h.subarray(g),E)}var k=r[i++];if(k){k==255?k=(r[i++]|r[i++]<<8)+32512:k>127&&(k=k-128<<8|r[i++]);var L=r[i++];L&3&&b(0);for(var T=[rr,nr,er],m=2;m>-1;--m){var A=L>>(m<<1)+2&3;if(A==1){var U=new w([0,0,r[i++]]);T[m]={s:U.subarray(2,3),n:U.subarray(0,1),t:new ie(U.buffer,0,1),b:0}}else A==2?(t=G(r,i,9-(m&1)),i=t[0],T[m]=t[1]):A==3&&(e.t||b(0),T[m]=e.t[m])}var M=e.t=T,O=M[0],P=M[1],B=M[2],I=r[u-1];I||b(0);var y=(u<<3)-8+C(I)-B.b,f=y>>3,S=0,Q=(r[f]|r[f+1]<<8)>>(y&7)&(1<<B.b)-1;f=(y-=P.b)>>3;var ee=(r[f]|r[f+1]<<8)>>(y&7)&(1<<P.b)-1;f=(y-=O.b)>>3;var re=(r[f]|r[f+1]<<8)>>(y&7)&(1<<O.b)-1;for(++k;--k;){var he=B.s[Q],be=B.n[Q],pe=O.s[re],ke=O.n[re],Te=P.s[ee],_e=P.n[ee];f=(y-=Te)>>3;var xe=1<<Te,N=xe+((r[f]|r[f+1]<<8|r[f+2]<<16|r[f+3]<<24)>>>(y&7)&xe-1);f=(y-=de[pe])>>3;var W=ir[pe]+((r[f]|r[f+1]<<8|r[f+2]<<16)>>(y&7)&(1<<de[pe])-1);f=(y-=ye[he])>>3;var ne=tr[he]+((r[f]|r[f+1]<<8|r[f+2]<<16)>>(y&7)&(1<<ye[he])-1);if(f=(y-=be)>>3,Q=B.t[Q]+((r[f]|r[f+1]<<8)>>(y&7)&(1<<be)-1),f=(y-=ke)>>3,re=O.t[re]+((r[f]|r[f+1]<<8)>>(y&7)&(1<<ke)-1),f=(y-=_e)>>3,ee=P.t[ee]+((r[f]|r[f+1]<<8)>>(y&7)&(1<<_e)-1),N>3)e.o[2]=e.o[1],e.o[1]=e.o[0],e.o[0]=N-=3;else{var te=N-(ne!=0);te?(N=te==3?e.o[0]-1:e.o[te],te>1&&(e.o[2]=e.o[1]),e.o[1]=e.o[0],e.o[0]=N):N=e.o[0]}for(var m=0;m<ne;++m)h[S+m]=h[g+m];S+=ne,g+=ne;var $=S-N;if($<0){var J=-$,Je=e.e+$;J>W&&(J=W);for(var m=0;m<J;++m)h[S+m]=e.w[Je+m];S+=J,W-=J,$=0}for(var m=0;m<W;++m)h[S+m]=h[$+m];S+=W}if(S!=g)for(;g<h.length;)h[S++]=h[g++];else S=h.length;n?e.y+=S:h=ce(h,0,S)}else if(n){if(e.y+=c,g)for(var m=0;m<c;++m)h[m]=h[g+m]}else g&&(h=ce(h,g));return e.b=u,h}b(2)}},or=function(r,e){if(r.length==1)return r[0];for(var n=new w(e),t=0,i=0;t<r.length;++t){var s=r[t];n.set(s,i),i+=s.length}return n};function Se(r,e){for(var n=[],t=+!e,i=0,s=0;r.length;){var a=Ze(r,t||e);if(typeof a=="object"){for(t?(e=null,a.w.length==a.u&&(n.push(e=a.w),s+=a.u)):(n.push(e),a.e=0);!a.l;){var o=ar(r,a,e);o||b(5),e?a.e=a.y:(n.push(o),s+=o.length,qe(a.w,0,o.length),a.w.set(o,a.w.length-o.length))}i=a.b+a.c*4}else i=a;r=r.subarray(i)}return or(n,s)}var ve=100,ur=3,lr="\\0\\0",ae=class{constructor(e){this.replay=e}replay;#e=new Map;frame(e){return this.#r(e,0)}view(e,n){return n>this.replay.deltas.length?void 0:this.#r(n,e+1)}#r(e,n){try{let t=this.#n(e).split("	")[n];return t?JSON.parse(t):void 0}catch{throw new _(`The recording of turn ${e} is damaged. Fetch the replay again.`)}}#n(e){let n=e-e%ve,t=this.#e.get(n);t?.[e-n]===void 0&&(t=this.#t(n)),this.#e.delete(n),this.#e.set(n,t);for(let i of[...this.#e.keys()].slice(0,-ur))this.#e.delete(i);return t[e-n]}#t(e){let{outside:n,deltas:t}=this.replay,i=t.slice(Math.max(0,e-1),e+ve-1),s=e?i:[n?.start,...i],a=s.map(({zstd:u})=>atob(u)).join("")+(s.length<ve?lr:""),o=Se(Uint8Array.from(a,u=>u.charCodeAt(0)));return new TextDecoder().decode(o).split(`\n`).slice(0,-1)}};var z=40,mr=100,fr=12,oe=class{constructor(e){this.replay=e;e.outside&&(this.recording=new ae(e))}replay;#e=new Map;#r=new Map;#n;recording;around(e){let n=[e,e-1,e-2,e-3].filter(s=>s>=0),t=n.findLast(s=>!this.#r.has(s));if(t!==void 0){let s=this.#r.has(t-1),a=Math.min(e+(s?fr:0),this.replay.deltas.length);for(let[o,u]of this.range(t,a).entries())this.#r.set(t+o,u)}let i=n.map(s=>this.#r.get(s));for(let s of[...this.#r.keys()].slice(0,-mr))this.#r.delete(s);return i}range(e,n){if(this.replay.decoded)return this.replay.decoded.frames.slice(e,n+1);let{recording:t}=this;if(t)return Array.from({length:n-e+1},(s,a)=>t.frame(e+a));for(let s=z;s<e&&this.#n;s+=z)this.#e.has(s)||this.#t(s,s);let i=[];for(;e+i.length<=n;)i.push(...this.#t(e+i.length,n));return i}state(e){let n={...this.#i(e,e),turn:e};return j("replay-decode",n).wave_state}#t(e,n){let t=j("replay-decode",{...this.#i(e,n),from:e,to:n});if(!t.frames?.length)throw new _(`The game gives no frame for turn ${e}.`);return t.checkpoint&&(this.#n=[t.to,t.checkpoint],t.to%z===0&&this.#e.set(t.to,t.checkpoint)),t.frames}#i(e,n){let t=e-e%z;for(;t>0&&!this.#e.has(t);)t-=z;let i=this.#e.get(t);this.#n&&t<this.#n[0]&&this.#n[0]<=e&&([t,i]=this.#n);let{deltas:s,ticks:a,private:o,...u}=this.replay;return{payload:{...u,deltas:s.slice(t,n)},checkpoint:i}}};var hr="leitai-replay/1",Ue="This is not a Leitai replay. Open a file that `leitai play` wrote.",Ie="This replay is cut short or damaged. Fetch it again.";async function Ee(r){let e=await Be(r);if(!String(e?.format).startsWith("leitai-replay/")||!e)throw new _(Ue);if(e.format!==hr)throw new _("This replay needs a newer viewer.");if(K?e.engine_digest!==K:!e.decoded&&!e.outside){let u=String(e.engine_digest).slice(0,19);throw new _(`This replay is of another game or version (engine ${u}\\u2026), which this viewer would draw wrongly. Open it with \\`leitai view\\`.`)}let{seats:n,deltas:t,ticks:i,map:s,turns:a=0}=e;if(!([n,t,i].every(Array.isArray)&&i.every(Array.isArray))||!s||!n.every(Boolean)||Math.min(t.length,i.length)<a)throw new _(Ie);return e}async function Me(r){let e=await Be(r),n=e?.map??e;if(!n?.players||!K)throw new _("This is not a board that can be drawn.");return{game:"",engine_digest:K,seed:0,map:n,...{seats:[],deltas:[],ticks:[],turns:0}}}function Pe(r,e){let{deltas:n=[],ticks:t=[],private:i=[],...s}=JSON.parse(e);r.deltas=r.deltas.concat(n),r.ticks=r.ticks.concat(t);for(let[a,{notes:o}]of i.entries())Object.assign(r.private?.[a]?.notes??{},o);Object.assign(r,s)}async function Be(r){if(!(r instanceof Blob||r instanceof ArrayBuffer||ArrayBuffer.isView(r))&&typeof r!="string")return r;let n=new Blob([r]),t=await n.slice(0,200).text(),i=t.startsWith("");try{let s=new DecompressionStream("gzip");return await new Response(i?n.stream().pipeThrough(s):n).json()}catch{throw new _(i||t.includes("leitai-replay/")?Ie:Ue)}}function Le(r,e,n,t){let{ticks:i,settings:s}=r,a=[];if(!s?.orders?.refusals)return a;let o=i.findIndex((l,d)=>d>t&&l[n]);if(o<0){let l=Math.ceil((s.tick_ms??0)/s.step_ms)||1;o=Math.min(i.length,t+l)}let u=Ne(r,n,t);for(let l=t;l<o;l++)for(let d of ze(r,e,n,l)){let{index:p,reason:c,...v}=d,x=typeof p=="number"?{order:u[p]}:{failedTick:l};a.push({reason:String(c),order:v,actor:ge(r,d),...x})}return a}var ue=class{constructor(e,n){this.replay=e;this.views=n;this.#r=e.seats.map(()=>new Map)}replay;views;#e=0;#r;next(e){let n=Math.min(this.#e+e,this.replay.ticks.length);if(this.#e>=n||!this.replay.settings?.orders?.refusals)return;let t=[];for(;this.#e<n;this.#e++)for(let i of this.#r.keys())t.push(...this.#n(i,this.#e));return t}#n(e,n){let[t,i]=[this.replay,this.#r[e]],s=ze(t,this.views,e,n);for(let[a,o]of Ne(t,e,n).entries())s.some(u=>u.index===a)||i.set(ge(t,o),{givenTick:n,order:o});return s.flatMap(a=>{let o=ge(t,a),u=typeof a.index!="number"&&i.get(o);return u?{seat:e,actor:o,reason:String(a.reason),failedTick:n,...u}:[]})}};function ze({settings:r},e,n,t){let i=Object(e.of(n,t+1))[r?.orders?.refusals??""];return Array.isArray(i)?i.map(Object):[]}function Ne({ticks:r},e,n){let t=r[n][e]?.action;return Array.isArray(t)?t:[]}function ge({settings:r},e){return Object(e)[r?.orders?.actor??""]}var pr=4,D=class{constructor(e,n){this.replay=e;this.frames=n}replay;frames;#e=Number.POSITIVE_INFINITY;#r="";#n;of(e,n){if(this.replay.decoded)return this.replay.decoded.views[n]?.[e];if(this.frames.recording)return this.frames.recording.view(e,n);if(this.#n?.tick!==n){this.#t(n);let{views:t}=j("observe",{wave_state:this.#r});this.#n={tick:n,views:t}}return this.#n.views.find(t=>t.seat===e)?.view}#t(e){for((e<this.#e||e>this.#e+pr)&&this.#i(e);this.#e<e;this.#e++){let n=this.replay.ticks[this.#e].flatMap((t,i)=>t?.action_digest?[{m:0,seat:i,action:t.action}]:[]);this.#r=j("step",{wave_state:this.#r,actions:n}).wave_state}}#i(e){let n=e>0&&this.frames.state(e-1);if(n)[this.#e,this.#r]=[e-1,n];else if(e<this.#e){let{seed:t,map:i,max_turns:s,seat_options:a}=this.replay,o={seeds:[t],map:i,max_turns:s,seat_options:a};[this.#e,this.#r]=[0,j("worldgen",o).wave_state]}}};var cr=z/2,yr=8,le=class{constructor(e,n,t){this.replay=e;this.frames=n;this.painter=t}replay;frames;painter;#e=0;#r=0;#n;findFailures(){this.#n??=new ue(this.replay,new D(this.replay,this.frames))}next(){let e=this.replay.deltas.length;if(this.#e<=e){let s=this.#e;return this.#e+=z,this.#i(s,this.frames.range(s,s),[])}if(this.#r>e){let s=this.#n?.next(yr);return s&&{...this.#i(e,[],[]),failures:s}}let n=this.#r,t=this.frames.range(n,Math.min(n+cr-1,e));this.#r+=t.length;let i=t.flatMap((s,a)=>this.#t(s,n+a));return this.#i(n,t,i)}#t(e,n){let t=(this.painter.happenings?.(e)??[]).map(s=>({...s,turn:n})),i=this.replay.ticks[n-1]?.filter(s=>s?.strike).length;return i?[{kind:"strike",turn:n-1,weight:i},...t]:t}#i(e,n,t){return{samples:n.map((s,a)=>({turn:e+a,measures:this.painter.measures?.(s)??{}})),markers:t,done:this.#r/(this.replay.deltas.length+1)}}};var dr=864e8,me=class{constructor(e){this.replay=e;this.#e=e.seats.map(()=>({turns:0,sumUs:0,slowestUs:0,slowestTick:0})),this.#r=e.seats.map(()=>[]),this.update()}replay;#e;#r;#n=[];#t=0;update(){for(;this.#t<this.replay.ticks.length;this.#t++){let e=this.#t;this.replay.ticks[e].some(Boolean)&&this.#n.push(e);for(let n=0;n<this.#e.length;n++)this.#o(n,e)}}totals(){return this.#e.some(({sumUs:e})=>e>0)?this.#e:void 0}at(e){let n=Ce(this.#n,e,t=>t)??-1;return this.#r.map((t,i)=>({timeUs:this.timeUs(i,n),strike:this.replay.ticks[n]?.[i]?.strike??null,bankUs:this.#s(i,e),limitUs:this.#a(i,n)}))}timeUs(e,n){let{settings:t,seats:i,ticks:s}=this.replay,a=s[n]?.[e]?.time_us;if(typeof a!="number"||n<(t?.opening_ticks??0))return;let o=i[e].forfeit_tick??Number.POSITIVE_INFINITY;return n<o||n===o&&a>0?a:void 0}get#i(){return(this.replay.settings?.time_bank_ms??0)*1e3}#a(e,n){let{settings:t,seats:i}=this.replay;if(!(i[e].human&&!t?.times_humans))return(t?.turn_ms??0)*1e3||this.#s(e,n-1)}#s(e,n){return Ce(this.#r[e],n,t=>t.tick)?.bankUs??this.#i}#o(e,n){this.#u(e,n);let t=this.timeUs(e,n);if(t===void 0)return;let i=this.#e[e];(!i.turns||t>i.slowestUs)&&(i.slowestUs=t,i.slowestTick=n),i.turns++,i.sumUs+=t}#u(e,n){let{settings:t,seats:i}=Fe(this.replay,n)??this.replay,s=this.replay.ticks[n][e],a=this.replay.seats[e].forfeit_tick??Number.POSITIVE_INFINITY;if(!t||n<(t.opening_ticks??0)||n>a)return;let o=this.#s(e,n),u=o;if(je(t)!==je(this.replay.settings))u=this.#i;else if(s&&(t.times_humans||!i[e]?.human)){let l=o-Math.max(0,(s.time_us??0)-t.turn_ms*1e3);u=l>0?Math.min(l+(t.increment_ms??0)*1e3,dr):0}u!==o&&this.#r[e].push({tick:n,bankUs:u})}};function je(r){return r?.turn_ms===0?`${r.time_bank_ms}+${r.increment_ms}`:""}function Ce(r,e,n){let[t,i]=[0,r.length];for(;t<i;){let s=t+i>>1;n(r[s])<=e?t=s+1:i=s}return r[t-1]}var F,V,we,X,H,Z,De,Ve={async open(r,e){return F=await(e?Me:Ee)(r),V=new oe(F),we=new D(F,V),X=new me(F),V.around(0),He()},extend(r){return Pe(F,r),X.update(),H=void 0,He()},moment(r,e){let n=e===void 0?-1:vr(e,r),t=e!==void 0&&F.ticks[n]?.[e],i=t?n:r,s=t?n:gr(r),a=F.seats.map((d,p)=>t&&p!==e?void 0:F.private?.[p]?.notes?.[s]),[o]=V.around(r),u=X.at(r),l={turn:r,frame:o,frames:V.around(i),notes:a,notesTick:s,times:u};if(!t)return l;if(H?.seat!==e||H.tick!==n){let[d,p]=[we.of(e,n),X.timeUs(e,n)],c=Le(F,we,e,n);H={seat:e,tick:n,view:d,record:t,timeUs:p,refusals:c}}return Z?.findFailures(),{...l,eye:H}},survey(){Z??=new le(F,V,Re),H&&Z.findFailures()}};function vr(r,e){let n=Math.min(e,F.seats[r].forfeit_tick??e);return F.ticks.findLastIndex((t,i)=>i<=n&&t[r])}function gr(r){return F.ticks.findLastIndex((e,n)=>n<=r&&e.some(Boolean))}function He(){let{deltas:r,ticks:e,private:n,decoded:t,...i}=F,s=F.reason===void 0;return{...i,lastTurn:r.length,isLive:s,timeTotals:X.totals()}}function fe(r){postMessage(r)}function We(r){return r instanceof _?r.message:`This replay cannot be shown (${r}).`}function $e(r){clearTimeout(De),De=setTimeout(()=>{try{let e=Z?.next();if(!e)return;fe({findings:e}),$e(0)}catch(e){Z=void 0,fe({problem:We(e)})}},r)}self.onmessage=async({data:{id:r,name:e,values:n}})=>{try{fe({id:r,result:await Reflect.apply(Ve[e],Ve,n)})}catch(t){fe({id:r,problem:We(t)})}$e(10)};})();\n/*! Includes fzstd. Copyright (c) 2020 Arjun Barrett, under the MIT License. */\n';var U=class{constructor(e,t){this.onProblem=t;let n=new Blob(["",Ve],{type:"text/javascript"}),i=URL.createObjectURL(n);this.#e=new Worker(i),this.#e.onmessage=({data:s})=>{if(!e.aborted){if("problem"in s)return t(s.problem);if("findings"in s)return this.onFindings(s.findings);this.#n.get(s.id)?.(s.result),this.#n.delete(s.id)}},this.#e.onerror=()=>t("This browser, or this page, cannot run the game."),e.addEventListener("abort",()=>{this.close(),URL.revokeObjectURL(i)})}onProblem;onFindings=()=>{};#e;#n=new Map;#t=0;call(e,...t){return new Promise(n=>{this.#n.set(++this.#t,n);try{this.#e.postMessage({id:this.#t,name:e,values:t})}catch{this.onProblem("Give the viewer a replay as a value, as JSON text or as a Blob.")}})}close(){this.#e.terminate()}};var se=`/* Every rule is under the root's class. A host page sets the --leitai- variables. */
.leitai-viewer {
  --lv-background: var(--leitai-background, light-dark(#fff, #1b2028));
  --lv-text: var(--leitai-text, light-dark(#1b2028, #e7ebf0));
  --lv-muted: var(--leitai-muted, light-dark(#59636f, #9ba6b4));
  --lv-border: var(--leitai-border, light-dark(#d5dae1, #363e4a));
  --lv-accent: var(--leitai-accent, light-dark(#0b62b0, #6cb8f0));
  --lv-caution: light-dark(#9a6700, #e3b341);
  --lv-warning: light-dark(#b3360b, #ff9b7d);
  --lv-board: #12161c;
  box-sizing: border-box;
  contain: inline-size;
  container-type: inline-size;
  width: 100%;
  height: 100%;
  overflow: auto;
  color-scheme: light dark;
  color: var(--lv-text);
  background: var(--lv-background);
  font: 14px / 1.4 var(--leitai-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
  text-align: start;
  outline: none;

  &[data-theme="light"] {
    color-scheme: light;
  }
  &[data-theme="dark"] {
    color-scheme: dark;
  }
  :where(div, span, p, pre, button, select, input, canvas, details, summary, kbd),
  :where(table, caption, tr, th, td) {
    all: revert;
    box-sizing: border-box;
    min-width: 0;
  }
  :where([hidden]) {
    display: none;
  }
  :focus-visible {
    outline: 2px solid var(--lv-accent);
    outline-offset: -2px;
  }
  pre {
    margin: 0;
    font:
      12px / 1.4 ui-monospace,
      monospace;
    white-space: pre-wrap;
    word-break: break-all;
  }
  /* A painter's own text may be a board, whose lines must touch. */
  pre.lv-painted {
    font-size: clamp(10px, 2.4cqw, 17px);
    line-height: 1.2;
    word-break: normal;
    overflow-wrap: anywhere;
  }
  .lv-message {
    margin: 0;
    padding: 1.5em;
    overflow-wrap: anywhere;
  }

  .lv-main {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  /* With the side panel below, the board gives way so that the controls stay on the screen. */
  .lv-stage {
    height: 100%;
  }
  .lv-stage > .lv-main {
    height: auto;
    max-height: 100%;
  }
  .lv-side {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 12px;
    border-top: 1px solid var(--lv-border);
  }
  @container (min-width: 600px) {
    .lv-stage {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(330px, 42%);
    }
    .lv-side {
      contain: size;
      overflow-y: auto;
      border-top: 0;
      border-left: 1px solid var(--lv-border);
    }
  }
  /* On a small screen, the chosen seat's turn comes before the graph and the times. */
  @media (max-width: 599px), (max-height: 599px) {
    .lv-side:has(.lv-action) > :is(.lv-graph, .lv-times, .lv-whatif) {
      order: 1;
    }
  }

  .lv-board {
    position: relative;
    flex: 1 1 auto;
    width: 100%;
    min-height: 0;
    max-height: calc(100dvh - 70px);
    color: #e7ebf0;
    background: var(--lv-board);
  }
  & > .lv-board {
    height: 100%;
    max-height: 100vh;
  }
  .lv-canvas,
  .lv-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-tip,
  .lv-help {
    position: absolute;
    left: 8px;
    max-width: calc(100% - 16px);
    max-height: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    font-size: 12px;
    white-space: pre-wrap;
  }
  .lv-tip {
    top: 8px;
    pointer-events: none;
    &:empty {
      display: none;
    }
  }
  .lv-help {
    bottom: 8px;
    width: 46em;
    overflow: auto;
    background: #000e;
    & > .lv-button {
      position: sticky;
      top: 0;
      float: right;
      background: #333;
    }
  }
  .lv-key {
    display: flex;
  }
  .lv-part {
    margin-block: 8px;
  }
  kbd {
    flex: 0 0 6.5em;
    font: inherit;
    font-weight: 600;
  }

  .lv-strip {
    display: flex;
    flex: none;
    border-top: 1px solid #363e4a;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  .lv-zoom {
    display: flex;
    flex: none;
    margin-left: 6px;
    border-left: 1px solid #363e4a;
  }
  .lv-timeline {
    position: relative;
    flex: 1;
    height: 30px;
  }
  .lv-forfeits .lv-button {
    position: absolute;
    top: 0;
    left: clamp(0px, 100% * (var(--turn) - var(--first)) / var(--turns) - 7px, 100% - 14px);
    width: 14px;
    min-width: 0;
    height: 14px;
    padding: 0;
    border: 1px solid #ff5c5c;
    border-radius: 3px;
    color: var(--lv-board);
    font-size: 12px;
    font-weight: 800;
    line-height: 1;
  }
  .lv-slider {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    background: none;
    cursor: pointer;
    &::-webkit-slider-thumb {
      width: 4px;
      height: 29px;
      appearance: none;
      background: #fff;
    }
    &::-moz-range-thumb {
      width: 4px;
      height: 29px;
      border: 0;
      border-radius: 0;
      background: #fff;
    }
  }
  .lv-controls {
    display: flex;
    align-items: center;
    padding: 4px;
  }
  .lv-clock {
    flex: 1;
    padding: 0 6px;
    color: var(--lv-muted);
    font-size: 13px;
    line-height: 1.1;
  }
  .lv-button,
  .lv-seat {
    border: 0;
    border-radius: 6px;
    color: inherit;
    background: none;
    font: inherit;
    &:is(button, select) {
      cursor: pointer;
    }
    &:is(button, select):hover {
      background: #8883;
    }
    &[aria-pressed="true"] {
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-button {
    display: inline-grid;
    flex: none;
    place-items: center;
    min-width: 30px;
    height: 30px;
    padding: 0 6px;
  }
  option {
    color: var(--lv-text);
    background: var(--lv-background);
  }
  svg {
    width: 16px;
    height: 16px;
    fill: currentColor;
    fill-rule: evenodd;
  }

  .lv-seats {
    display: flex;
    flex-wrap: wrap;
  }
  .lv-seat {
    display: flex;
    align-items: center;
    gap: 0 6px;
    max-width: 100%;
    padding: 4px 6px;
    text-align: start;
  }
  .lv-name {
    max-width: 14em;
    overflow: hidden;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-numbers,
  .lv-hint {
    margin: 0;
    color: var(--lv-muted);
    font-size: 12px;
  }
  .lv-result {
    color: var(--lv-accent);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-side .lv-seat {
    flex-wrap: wrap;
    width: 100%;
    .lv-numbers {
      margin-left: auto;
    }
  }
  .lv-swatch {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 4px;
    background: var(--lv-board);
    & > * {
      width: 10px;
      height: 10px;
      background: currentColor;
    }
  }
  .lv-circle {
    border-radius: 50%;
  }
  .lv-diamond {
    transform: rotate(45deg) scale(0.9);
  }
  .lv-triangle {
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }

  .lv-times {
    width: 100%;
    border-spacing: 0;
    font: inherit;
    font-size: 12px;
    white-space: nowrap;
    caption {
      text-align: start;
      white-space: normal;
    }
    .lv-heading {
      font-size: 14px;
    }
    th,
    td {
      padding: 1px 0 1px 6px;
      font-weight: normal;
      text-align: end;
    }
    th:first-child {
      width: 3em;
      padding-left: 0;
      text-align: start;
    }
    /* Fixed, so that the bars keep their length as the figures change. */
    td:nth-child(n + 3) {
      width: 4.2em;
    }
    [data-state="over"] {
      --lv-accent: var(--lv-caution);
    }
    [data-state="timeout"] {
      --lv-accent: var(--lv-warning);
    }
    :is([data-state="over"], [data-state="timeout"]) td:nth-child(3) {
      color: var(--lv-accent);
      font-weight: 600;
    }
  }
  .lv-who {
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--lv-muted);
  }
  .lv-bar {
    contain: strict;
    height: 12px;
    border-radius: 2px;
    background: var(--lv-border);
  }
  .lv-used {
    height: 100%;
    color: var(--lv-background);
    background: var(--lv-accent);
    font-size: 10px;
    line-height: 12px;
    text-align: center;
  }
  .lv-link {
    padding: 0;
    border: 0;
    color: inherit;
    background: none;
    font: inherit;
    &:enabled {
      text-decoration: underline dotted;
      cursor: pointer;
    }
  }

  .lv-graph {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 4px;
  }
  .lv-main > .lv-graph {
    flex: 1;
  }
  .lv-plot {
    position: relative;
    flex: 1 0 110px;
    overflow: hidden;
    border-radius: 6px;
    cursor: pointer;
  }
  .lv-tabs {
    font-size: 12px;
  }
  .lv-inspector,
  .lv-facts {
    display: grid;
    gap: 6px;
  }
  .lv-facts:empty {
    display: none;
  }
  .lv-action,
  .lv-refused,
  .lv-note > :last-child {
    flex: 1;
    max-height: min(14em, 35vh);
    overflow-y: auto;
  }
  .lv-heading {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .lv-fact,
  .lv-note {
    display: flex;
    gap: 8px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-fact > .lv-hint {
    flex: 0 0 4.2em;
    line-height: 1.6;
  }
  .lv-forked {
    padding-left: 8px;
    border-left: 3px solid #5fd6a4;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-whatif {
    .lv-title {
      display: flex;
      align-items: center;
      justify-content: space-between;
      height: 30px;
    }
    .lv-button {
      color: var(--lv-accent);
      font-size: 12px;
      &[hidden] {
        display: none;
      }
    }
  }
  .lv-whatif .lv-command {
    margin-bottom: 4px;
    padding: 6px 8px;
    border-radius: 6px;
    background: #8882;
    overflow-wrap: anywhere;
    word-break: normal;
    user-select: all;
  }
  .lv-warning {
    color: var(--lv-warning);
  }
  summary {
    cursor: pointer;
  }
}
`;function oe(r,e,t,n){if(!r?.append)throw new TypeError("Give the viewer an element to go into.");let i=new AbortController,s=c("style","",se),a=c("div","",s,c("p","message","Loading\u2026"));a.className="leitai-viewer",a.dataset.tier=t.kind,(t.theme==="light"||t.theme==="dark")&&(a.dataset.theme=t.theme),r.append(a);let l=m=>{i.abort(),y(a,s,Object.assign(c("p","message",m),{role:"alert"})),a.dataset.tier="message"},o=new U(i.signal,l),u=new re(t.onHelp),d=o.call("open",e,t.kind==="map").then(m=>{let h=t.kind==="thumb",g=t.turn??(h?m.lastTurn:void 0),f={loops:t.kind==="tile",turnsPerSecond:w.turnsPerSecond??10},v=new ie(o,m,{...t,turn:g,...f},i.signal);y(a,s,...n({root:a,source:o,playback:v,help:u,life:i.signal}));let x;return v.on("moment",()=>{x!==(v.seat??null)&&(x=v.seat??null,t.onSeat?.(x))}),v.on("moment",()=>{let{turn:k,frame:M}=v.moment??{};a.dataset.turn===`${k}`||k===void 0||(a.dataset.turn=`${k}`,t.onTurn?.(k,M))}),h||t.kind==="map"?v.on("moment",()=>o.close()):(t.autoplay??f.loops)&&v.play(),v});d.catch(m=>l(`This replay cannot be shown (${m}).`));let p=m=>{d.then(m,()=>{})};return{ready:new Promise(m=>{p(h=>h.on("moment",()=>m(!0))),i.signal.addEventListener("abort",()=>m(!1)),i.signal.aborted&&m(!1)}),seek:m=>p(h=>h.seek(m)),play:()=>p(m=>m.play()),pause:()=>p(m=>m.step(0)),closeHelp:()=>u.toggle(!1),extend:m=>p(async h=>h.grow(await o.call("extend",m))),destroy(){i.abort(),a.remove()}}}function Ye({forks:r},e){return r?.find(t=>e<t.tick)}var _t="\u2013";function Je(r,e){let{settings:t}=r.outline;if(!(t?.turn_ms||t?.time_bank_ms))return;let n=!!t.time_bank_ms,i=c("tr","",X("seat","The seat's number"),Object.assign(X("this turn","The time of this turn, against the limit"),{colSpan:2}),n&&X("bank","What is left of the time bank after this turn"),X("mean","The mean time of a turn, over the whole match"),X("slowest","The slowest turn of the whole match")),s=r.outline.seats.map((l,o)=>Nt(r,o,e(o),n)),a=c("table","times",Ct(t),i,...s);return r.on("moment state",()=>{a.hidden=!r.outline.timeTotals}),a.hidden=!0,a}function Ct(r){let{turn_ms:e,time_bank_ms:t=0,increment_ms:n=0,meter:i}=r,s=c("span","heading",i?"Metered time":"Time");i&&(s.title="Counted from the instructions that each bot ran");let a=e?`limit ${e.toLocaleString("en")} a turn`:`time control ${t/1e3}+${n/1e3} s`;return c("caption","",s,c("span","hint",` in ms \xB7 ${a}`))}function X(r,e){return Object.assign(c("th","hint",r),{title:e,scope:"col"})}function Nt(r,e,t,n){let i=h=>c("td","",h),s=c("th","",c("span","who",H(e),`${e}`));Object.assign(s,{title:t,ariaLabel:t,scope:"row"});let a=c("div","used"),l=Object.assign(c("button","link"),{type:"button"}),[o,u,d]=[i(),i(),i()],p=i(c("div","bar",a)),m=c("tr","",s,p,o,n&&u,d,i(l));return r.on("moment",()=>{let{timeUs:h,strike:g,bankUs:f,limitUs:v}=r.moment.times[e],x=v?(h??0)/v:0;a.style.width=h===void 0?"0":`max(2px, ${Math.min(1,x)*100}%)`,m.dataset.state=g==="timeout"?"timeout":x>1?"over":"",y(a,g==="timeout"&&"timeout"),y(o,ae(h)),y(u,ae(f))}),r.on("moment state",()=>{let h=r.outline.timeTotals?.[e],g=h?.turns?h:void 0;y(d,ae(g&&g.sumUs/g.turns));let f=ae(g?.slowestUs);l.textContent!==f&&y(l,f),l.disabled=!g,l.title=g?`Go to tick ${g.slowestTick}`:"",l.onclick=()=>g&&r.step(g.slowestTick-r.turn)}),m}function ae(r){return r===void 0?_t:r>0&&r<5?"<0.01":r>0&&r<99950?(r/1e3).toFixed(r<9995?2:1):Math.round(r/1e3).toLocaleString("en")}var q=[.25,.5,1,2,4,8],$t=3,le=class{constructor(e,t,n,i){this.state=e;this.input=t;this.answer=n;e.on("change",()=>this.#i());let s=()=>document.hidden&&this.pause();document.addEventListener("visibilitychange",s,{signal:i}),i.addEventListener("abort",()=>clearTimeout(this.#t))}state;input;answer;isRunning=!1;speed=1;#e=!1;#n=Number.NEGATIVE_INFINITY;#t;get hasBegun(){return Number.isFinite(this.#n)}get tickMs(){let[e,t]=[this.input.ticksPerSecond,this.state.start?.tickMs];return(e?1e3/e:t||1e3/$t)/this.speed}toggle(){this.isRunning=!this.isRunning,this.state.changed()}pause(){this.isRunning&&this.toggle()}step(){[this.isRunning,this.#e]=[!1,!0],this.state.changed()}setSpeed(e=this.speed){this.speed=e,this.state.changed()}#i(){if(clearTimeout(this.#t),this.state.isLive||(this.isRunning=this.#e=!1),!this.state.isToMove||!(this.#e||this.isRunning))return;let e=this.#e?0:this.#n+this.tickMs-performance.now();this.#t=setTimeout(()=>this.#r(),Math.max(0,e))}#r(){[this.#e,this.#n]=[!1,performance.now()],this.answer()||this.pause()}};var ce=60,zt={arrowleft:[ce,0],arrowright:[-ce,0],arrowup:[0,ce],arrowdown:[0,-ce]};function Xe(r,e,t,n,i){function s(){let{pacer:l,camera:o,input:u}=e,d=l&&{" ":()=>l.toggle(),".":()=>l.step(),"[":()=>l.setSpeed(q.findLast(g=>g<l.speed)),"]":()=>l.setSpeed(q.find(g=>g>l.speed))},p=Object.entries(zt).map(([g,f])=>[g,()=>o?.panBy(f)]),m=u?.home&&{...Object.fromEntries(p),"+":()=>o?.zoomBy(1.5),"=":()=>o?.zoomBy(1.5),"-":()=>o?.zoomBy(1/1.5)};return{...d,...m,escape:()=>e.tell(g=>g.cancel?.()),"?":n}}function a(l){let[o,u]=[l.target,l.key.toLowerCase()],d=r.contains(o)||o===document.body,p=o.matches("textarea, select")||r.querySelector("dialog[open]"),m=(l.ctrlKey||l.metaKey||l.altKey)&&!l.getModifierState("AltGraph");if(!d||p||m)return;let h=s(),g=Object.hasOwn(h,u);g&&l.preventDefault(),l.type!=="keyup"&&(l.repeat&&(!g||u===" ")?u==="enter"&&l.preventDefault():g?h[u]():t.pressKey(u)&&l.preventDefault())}document.addEventListener("keydown",a,{signal:i}),document.addEventListener("keyup",a,{signal:i})}var It=28,Ht=350,C=class{constructor(e){this.press=e}press;element=c("div","play-buttons");#e=[];#n=[];#t=!1;show(e){this.#e=e;let{children:t}=this.element;for(;t.length>e.length;)t[e.length].remove();for(let[n,{label:i,key:s,detail:a,title:l,draw:o,disabled:u,active:d}]of e.entries()){let p=t[n]??this.#i(n),m=JSON.stringify([i,s,a,l]);if(this.#n[n]!==m||!p.firstChild){let h=c("span","",i,a&&c("span","play-detail",a)),g=s&&s!==i&&c("span","play-key",s.toUpperCase());g&&(g.ariaHidden="true"),y(p,o&&xe(o,It),h,g),Object.assign(p,{title:l??"",ariaKeyShortcuts:s??null}),this.#n[n]=m}p.ariaDisabled=u?"true":null,p.ariaPressed=d===void 0?null:String(d)}}pressKey(e){let t=this.#e.find(n=>n.key?.toLowerCase()===e&&!n.disabled);return t&&this.press(t),!!t}#i(e){let t=Object.assign(c("button","play-button"),{type:"button"}),n;return t.onclick=i=>{let s=this.#e[e],l=i.pointerType==="touch"?i.timeStamp-(n??0)<Ht:i.detail>1;s.disabled||l&&this.#t||(n=i.timeStamp,this.#t=this.press(s))},this.element.appendChild(t)}};function qe(r,e,t){let{start:n,observation:i,askedAt:s,answeredAt:a}=r;if(!n||!r.isTimed)return;if(!i)return e===n.me?n.timeBankMs:void 0;let{bankMs:l,banksMs:o}=i;if(e===n.me){let d=Math.max(0,l-((a??t)-s));return a===void 0?d:d+(n.incrementMs??0)}if(o?.[e]===void 0)return;let u=a!==void 0&&n.players===2?t-a:0;return Math.max(0,o[e]-u)}function Ze(r){let e=Math.floor(r/1e3),t=r<1e4?`.${Math.floor(r/100)%10}`:"";return`${Math.floor(e/60)}:${String(e%60).padStart(2,"0")}${t}`}function Qe(r,e){let t=new C(a=>(a.press(),!0));Object.assign(t.element,{role:"group",ariaLabel:"Legal moves"});let n=c("details","",c("summary","","Legal moves"),t.element);function i(a){return a===void 0?"Pass":w.moveLabel?.(a,r.view)||typeof a=="string"&&a||JSON.stringify(a)}function s(){if(e&&!n.open)return;let a=r.legal?.length?r.legal:[void 0];t.show(a.map(l=>({label:i(l),disabled:!r.isToMove,active:r.action===l&&l!==void 0?!0:void 0,press:()=>r.act(l)})))}return n.ontoggle=s,{element:e?n:t.element,update:s}}function et(r){let e=c("textarea","play-json");Object.assign(e,{ariaLabel:"Your action, as JSON",rows:3,spellcheck:!1}),Object.assign(e,{placeholder:"Your action, as JSON. Empty does nothing."}),e.setAttribute("autocapitalize","off");let t=Object.assign(c("div","play-warning"),{role:"alert"});function n(){y(t);try{return r.act(e.value.trim()?JSON.parse(e.value):void 0)}catch(s){return y(t,`That is not JSON, so it was not sent: ${s.message}`),!1}}e.onkeydown=s=>{s.key!=="Enter"||s.shiftKey||(s.preventDefault(),s.repeat||n())};let i=new C(n);return{element:c("div","play-stack",e,t,i.element),update:()=>i.show([{label:"Send",disabled:!r.isToMove,press:n}])}}var tt={resigned:"resigned",out_of_time:"ran out of time",illegal_move:"made an illegal move",no_move:"made no move",abandoned:"was away for too long",exited:"stopped running",never_joined:"never started"},Me=r=>String(r).toLowerCase().replaceAll("_"," ");function nt(r,e,t){let{start:n,end:i,observation:s}=r;return n&&i?Bt(i,n.me):r.problem?"Not connected":r.hasResigned?"You have resigned":n?t?t.isRunning?"Playing":"Paused":r.isToMove?"Your turn":n.players===2?`Waiting for ${e[1-n.me]}\u2026`:s?"Waiting for the others\u2026":"Waiting for your first turn\u2026":"Waiting for the match\u2026"}function rt(r,e){return r.isLive?r.observation?e&&!e.hasBegun?"Paused. Give your orders, then press Space or the play button.":void 0:"The board appears with your first turn.":void 0}function it(r,e,t=[]){if(r.reason==="void")return"It has no result, and is nobody's loss.";let n=t.flatMap(({forfeit:s},a)=>{if(!s)return[];let l=Object.hasOwn(tt,s)&&tt[s];return`${e[a]} ${l||`forfeited: ${Me(s)}`}.`});return[...r.reason==="forfeit"&&n.length?[]:[`Ending: ${Me(r.reason)}.`],...n].join(`
`)}function st({reason:r,order:e}){let t=JSON.stringify(e??void 0)?.slice(0,120);return`Refused (${Me(r)})${t?`: ${t}`:""}`}function Bt({ranks:r},e){if(!r.length)return"The match was cancelled";if(r.every(n=>n===r[e]))return"A draw";let t=r.filter(n=>n===r[e]).length>1;return r[e]===1?t?"You share first place":"You won":r.length===2?"You lost":`You rank ${r[e]} of ${r.length}`}var jt=1e4,Ft=4e3,ue=class{constructor(e,t,n,i=[]){this.state=e;this.surface=t;this.toolbar=n;this.labels=i;this.buttons=new C(o=>{let u=e.isToMove;return t.tell(()=>o.press()),this.update(),u&&!e.isToMove}),this.#c=c("div","play-stack",this.#r,this.buttons.element);let s=c("div","play-bar",this.#e,this.#n),a=[this.#i,this.#s.element,this.#c,this.#l],l=c("div","play-scrolling",...a);this.element=c("div","play-panel",s,this.#t,n.element,l)}state;surface;toolbar;labels;element;buttons;offers=[];records;#e=Object.assign(c("div","play-headline"),{role:"status"});#n=c("span","play-detail");#t=c("div","play-seats");#i=Object.assign(c("div","play-status"),{role:"status"});#r=c("div","play-status");#l=c("div","play-warning");#c;#s=new C(e=>(e.press(),!1));#o;#a;update(){let{state:e,surface:t}=this,{start:n,observation:i,end:s}=e,a=Array.from({length:n?.players??0},(l,o)=>String(this.labels[o]??`seat ${o}`));N(this.#e,nt(e,a,t.pacer)),this.#e.dataset.toMove=String(e.isToMove),N(this.#n,i&&!s?`tick ${i.tick}`:""),N(this.#i,s?it(s,a,this.records):e.problem),this.#s.show(s||e.problem?this.offers:[]),this.#p(a),this.toolbar.update(),this.#c.hidden=!e.isLive,e.isLive&&i&&this.#u(),this.#d()}#d(){let{state:e,surface:t}=this,n=e.isLive?t.input:void 0,i=l=>{let o=e.refusals.filter(({at:u})=>e.isLive&&performance.now()-u<l);return new Set(o.map(u=>t.call(()=>n?.explain?.(u))??st(u)))},s=(...l)=>l.filter(Boolean).join(`
`),a=t.call(()=>n?.notice?.())||rt(e,t.pacer);N(t.toast,s(a,...i(Ft))),N(this.#l,s(t.fault,...i(Number.POSITIVE_INFINITY)))}#u(){let{state:e,surface:t}=this,{input:n,pacer:i}=t;if(this.#o===void 0){let s=e.legal&&!i;this.#o=s?Qe(e,!!n):!n&&et(e),this.#o&&this.#c.append(this.#o.element)}t.call(()=>{this.#o&&this.#o.update(),N(this.#r,n?.status?.()),this.buttons.show(n?.buttons?.()??[])})}#p(e){let{state:t}=this;this.#a=t.isLive?void 0:this.#a??performance.now(),this.#t.dataset.spare=String(!!this.surface.pacer&&t.isLive&&!t.isTimed),this.#t.childElementCount!==e.length&&y(this.#t,...e.map((n,i)=>Ut(n,i,i===t.start?.me)));for(let[n,i]of[...this.#t.children].entries()){let s=qe(t,n,this.#a??performance.now()),a=i.lastElementChild,l=t.end?.scores[n];t.end?N(a,l===void 0?"":`score ${l}`):N(a,s===void 0?"":Ze(s)),a.dataset.low=String(!t.end&&s!==void 0&&s<jt)}}};function Ut(r,e,t){let n=c("span","play-name",t?`${r} (you)`:r);return c("div","play-seat",H(e),n,c("span","play-clock"))}function N(r,e=""){r.textContent!==e&&(r.textContent=e)}var ot=`/* A person's seat. It takes its colours from ../style.css. */
.leitai-viewer.lv-play {
  container-type: size;
  overflow: hidden;
  outline: none;

  [hidden][hidden] {
    display: none;
  }
  /* The panel's size is fixed, so that the board never moves under a finger. */
  .lv-play-layout {
    display: grid;
    grid-template: minmax(0, 1fr) 42% / minmax(0, 1fr);
    height: 100%;
  }
  @container (aspect-ratio > 1.1) {
    .lv-play-layout {
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(290px, 30%, 360px);
    }
  }

  .lv-play-board {
    position: relative;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  .lv-play-canvas,
  .lv-play-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-play-canvas {
    touch-action: none;
    user-select: none;
    -webkit-touch-callout: none;
  }
  .lv-play-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-play-tip {
    top: 8px;
    left: 8px;
    font-size: 12px;
    &.lv-play-low {
      top: auto;
      bottom: 8px;
    }
  }
  .lv-play-toast {
    bottom: 8px;
    left: 50%;
    width: max-content;
    color: #ffd98a;
    overflow-wrap: anywhere;
    translate: -50%;
  }
  .lv-play-tip,
  .lv-play-toast {
    position: absolute;
    max-width: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    white-space: pre-wrap;
    pointer-events: none;
  }

  .lv-play-panel,
  .lv-play-scrolling,
  .lv-play-stack {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }
  .lv-play-panel {
    min-height: 0;
    padding: 6px 10px;
  }
  .lv-play-scrolling {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  :is(.lv-play-tip, .lv-play-toast, .lv-play-status, .lv-play-warning, .lv-play-buttons):empty {
    display: none;
  }
  .lv-play-bar,
  .lv-play-pace,
  .lv-play-seat {
    display: flex;
    gap: 6px;
    align-items: center;
  }
  .lv-play-bar {
    justify-content: end;
  }
  .lv-play-pace,
  .lv-play-headline {
    flex: 1;
  }
  .lv-play-headline,
  .lv-play-name {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-play-headline {
    font-size: 17px;
    font-weight: 600;
    &[data-to-move="true"] {
      color: var(--lv-accent);
    }
  }
  .lv-play-seats {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: 2px 14px;
    max-height: 25%;
    overflow-y: auto;
  }
  .lv-play-clock {
    flex: none;
    font-weight: 600;
    &[data-low="true"] {
      color: var(--lv-warning);
    }
  }
  .lv-play-status,
  .lv-play-warning {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-play-warning {
    color: var(--lv-warning);
    font-size: 12px;
  }

  .lv-play-buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  .lv-play-button {
    display: inline-flex;
    gap: 6px;
    align-items: center;
    justify-content: center;
    min-width: 38px;
    max-width: 100%;
    min-height: 36px;
    padding: 2px 8px;
    border: 1px solid var(--lv-border);
    border-radius: 6px;
    color: inherit;
    background: #8881;
    font: inherit;
    line-height: 1.2;
    overflow-wrap: anywhere;
    cursor: pointer;
    touch-action: manipulation;
    & > * {
      pointer-events: none;
    }
    &:hover {
      background: #8883;
    }
    &[aria-disabled="true"] {
      opacity: 0.45;
      cursor: default;
    }
    &[aria-pressed="true"] {
      border-color: var(--lv-accent);
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-play-bar .lv-play-button {
    flex: none;
    padding: 2px 6px;
    text-align: center;
    appearance: none;
  }
  .lv-play-detail,
  .lv-play-key {
    display: block;
    flex: none;
    color: var(--lv-muted);
    font-size: 11px;
  }
  .lv-play-key {
    padding: 0 3px;
    border: 1px solid var(--lv-border);
    border-radius: 3px;
  }
  @media (hover: none) {
    .lv-play-key {
      display: none;
    }
  }
  /* On a phone, the game's own buttons get all the room that there is. */
  @container (width < 500px) or (height < 500px) {
    .lv-play-scrolling {
      font-size: 12px;
    }
    .lv-play-seats[data-spare="true"] {
      display: none;
    }
  }
  .lv-play-scrolling .lv-play-stack > .lv-play-status {
    position: sticky;
    top: 0;
    z-index: 1;
    background: var(--lv-background);
  }
  summary {
    padding: 6px 0;
  }
  .lv-play-json {
    box-sizing: border-box;
    width: 100%;
    /* A phone zooms in on any smaller field. */
    font:
      16px ui-monospace,
      monospace;
    resize: vertical;
  }

  .lv-play-dialog {
    width: min(520px, 100% - 24px);
    max-width: none;
    max-height: calc(100% - 24px);
    padding: 0;
    border: 1px solid var(--lv-border);
    border-radius: 8px;
    color: inherit;
    background: var(--lv-background);
    &::backdrop {
      background: #0008;
    }
    & > .lv-play-stack {
      gap: 12px;
      padding: 14px;
    }
  }
  .lv-play-keys {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 2px 12px;
  }
}
`;function at(r,e,t,n){let i=r?.first??[],s=t?e?.[t]:void 0;if(!Array.isArray(s))return i;let l=(Array.isArray(n)?n:[]).filter((o,u)=>!i.some(d=>d.index===u));return[...i,...s.map(o=>({reason:o.reason,order:l[o.index]}))]}var Gt="t tick gameMs me deadlineMs bankMs banksMs refused ext".split(" "),Kt=4,Wt=25,de=class extends EventTarget{constructor(t){super();this.options=t}options;start;observation;view;action;askedAt=0;answeredAt;refusals=[];end;problem;hasResigned=!1;#e=0;get isLive(){return!!this.start&&!this.end&&!this.problem&&!this.hasResigned}get isToMove(){return this.isLive&&!!this.observation&&this.answeredAt===void 0}get isTimed(){return this.start?.turnMs===0&&!this.start.untimed}get legal(){let{legal:t}=this.view??{};return this.options.legalMoves!==!1&&Array.isArray(t)?t:void 0}on(t,n){this.addEventListener(t,n)}changed(){this.dispatchEvent(new Event("change"))}receive(t,n=0){let i=JSON.parse(t),s=performance.now()-n;i.t==="start"?this.#n(i):i.t==="obs"?this.#t(i,s):i.t==="end"?this.end=i:i.t==="resign"?this.hasResigned=!0:i.t==="act"&&i.tick===this.observation?.tick&&([this.action,this.answeredAt]=[i.actions,s]),this.changed()}act(t){let{legal:n,observation:i}=this;return!this.isToMove||!i||n?.length&&!n.some(s=>lt(s,t))?!1:([this.action,this.answeredAt]=[t,performance.now()],this.#r({t:"act",tick:i.tick,actions:t}),this.changed(),!0)}resign(){this.isLive&&(this.hasResigned=!0,this.#r({t:"resign"}),this.changed())}#n(t){Object.assign(this,{start:t,problem:void 0,hasResigned:!1});let n=()=>this.#r({t:"ready"});!this.isTimed||this.observation||!document.hidden?n():document.addEventListener("visibilitychange",n,{once:!0})}#t(t,n){let{tick:i,deadlineMs:s,bankMs:a}=t,l=this.observation?.tick??-1,o=!s&&!a;i>l&&(this.#i(t,n),o&&(this.answeredAt=n)),i<l||o?this.#r({t:"act",tick:i}):i===l&&this.answeredAt!==void 0&&this.#r({t:"act",tick:i,actions:this.action})}#i(t,n){let i=Object.entries(t).filter(([l])=>!Gt.includes(l));this.view="view"in t?t.view:Object.fromEntries(i);let s=at(t.refused,this.view,this.options.refusals,this.action);this.#e=s.length?0:this.#e+1;let a=this.#e<Wt?this.refusals:[];this.refusals=[...s.map(l=>({...l,at:n})),...a].slice(0,Kt),Object.assign(this,{observation:t,askedAt:n,action:void 0,answeredAt:void 0}),this.dispatchEvent(new Event("view"))}#r(t){this.options.send(JSON.stringify(t))}};function lt(r,e){if(typeof r!="object"||typeof e!="object"||!r||!e)return r===e;let[t,n]=[r,e].map(i=>new Map(Object.entries(i)));return Array.isArray(r)!==Array.isArray(e)||t.size!==n.size?!1:[...t].every(([i,s])=>lt(s,n.get(i)))}var Te={mouse:5,touch:12},Vt=500,Yt=350,pe=(r,e)=>Math.hypot(r[0]-e[0],r[1]-e[1]),me=({offsetX:r,offsetY:e})=>[r,e];function ct(r,e){let t=new Map,n,i,s;function a(o){n!==o||o.kind!=="click"||(o.kind="spent",e.click(o.from,{...o.gesture,secondary:!0}))}function l(o,u,d){let[,p]=[...t].find(([m])=>m!==o);e.zoom((pe(d,p)||1)/(pe(u,p)||1),p),e.pan([(d[0]-u[0])/2,(d[1]-u[1])/2])}r.onpointerdown=o=>{let[u,d]=[me(o),o.pointerType==="touch"];if(r.setPointerCapture(o.pointerId),t.set(o.pointerId,u),n)return n.kind="spent",e.point();let p=i&&o.timeStamp-i.time<Yt,m=!!(d&&p&&i&&pe(u,i.at)<2*Te.touch),h={secondary:o.button===2,shift:o.shiftKey,touch:d,double:m};n={from:u,gesture:h,kind:"click",button:o.button},d&&(s=setTimeout(a,Vt,n))},r.onmousedown=o=>{n&&!n.gesture.touch&&(n.gesture.double=o.detail>1),o.button===1&&o.preventDefault()},r.onpointermove=o=>{let[u,d]=[t.get(o.pointerId),me(o)];if(!n||!u)return e.point(d);if(t.set(o.pointerId,d),t.size>1)return l(o.pointerId,u,d);let p=n.gesture.touch?Te.touch:Te.mouse;n.kind==="click"&&pe(n.from,d)>p*(n.button?3:1)&&(n.kind=n.button?"pan":"drag"),n.kind==="pan"&&e.pan([d[0]-u[0],d[1]-u[1]]),n.kind==="drag"&&e.point(d,n.from)},r.onpointerup=o=>{let u=me(o);n?.kind==="drag"&&e.drag(n.from,u,n.gesture),!(n?.kind!=="click"||n.button===1)&&(i={at:u,time:o.timeStamp},e.click(n.from,n.gesture))},r.onlostpointercapture=o=>{let u=t.get(o.pointerId);t.delete(o.pointerId),clearTimeout(s),t.size||(n=void 0),e.point(o.pointerType==="touch"?void 0:u)},r.onpointerleave=()=>n||e.point(),r.oncontextmenu=o=>o.preventDefault(),r.onwheel=o=>{o.preventDefault();let u=Math.max(-1,Math.min(1,o.deltaY/(o.deltaMode?3:100)));e.zoom(1.3**-u,me(o))}}var Jt=200,fe=class{constructor(e,t,n){this.state=e;this.life=t;Object.assign(this.#e,{role:"img",ariaLabel:"The board"}),Object.assign(this.#n,{tabIndex:0,ariaLabel:"Your view"}),this.#n.classList.toggle("lv-painted",!!w.viewText),this.repaint=R(this.#e,t,()=>{this.call(()=>this.#h()),n()}),this.element.append(this.toast),e.on("view",()=>this.#o()),e.on("change",this.repaint),ct(this.#e,{click:(i,s)=>this.#p(i,s),drag:(i,s,a)=>this.#f(i,s,a),point:(i,s)=>{this.#l=s&&(this.#l??this.camera?.onBoard(s)),this.#r=i,this.repaint()},pan:i=>this.camera?.panBy(i),zoom:(i,s)=>this.input?.home&&this.camera?.zoomBy(i,s)})}state;life;element=c("div","play-board");toast=Object.assign(c("div","play-toast"),{role:"status"});input;camera;pacer;fault;repaint;#e=c("canvas","play-canvas");#n=c("pre","play-text");#t=c("div","play-tip");#i=!1;#r;#l;#c=!1;#s;call(e){try{return e()}catch(t){this.fault=`The game's painter failed: ${t}`;return}}tell(e){let{input:t}=this;t&&this.state.isLive&&this.call(()=>e(t)),this.repaint()}showLast(e,[t,...n]){this.#s={board:e,frame:t,earlier:n,progress:1,scale:1,side:this.state.start?.me},this.camera=w.draw&&new L(w.size?.(e)??[4,3],this.repaint),this.#u(),this.repaint()}#o(){this.#i||(this.#i=!0,this.call(()=>this.#a()),this.#u()),this.call(()=>this.input?.see?.(this.state.view))}#a(){let e=w.input?.(this.#d());if(!e)return;this.input=e,this.camera=new L(e.size,this.repaint),e.home&&(this.camera.zoom=Math.max(1,Math.max(...e.size)/e.home.span),this.camera.centre=e.home.at);let t=()=>!!this.call(()=>this.state.act(e.orders?.()));e.orders&&(this.pacer=new le(this.state,e,t,this.life))}#d(){let{state:e}=this;return{start:e.start,get view(){return e.view},get tick(){return e.observation?.tick??0},get isToMove(){return e.isToMove},get action(){return e.action},act:t=>e.act(t),lookAt:t=>this.camera?.approach(t,1)}}#u(){y(this.element,...this.camera?[this.#e,this.#t]:[this.#n],this.toast)}#p(e,t){let n=this.#m(e);if(!n||t.double&&this.#c)return;let i=this.state.isToMove;this.tell(s=>s.click?.(n,t)),this.#c=i&&!this.state.isToMove}#f(e,t,n){let[i,s]=[this.#l??this.#m(e),this.camera?.onBoard(t)];this.#c=!1,i&&s&&this.tell(a=>a.drag?.(i,s,n))}#m(e){let{camera:t}=this,n=e&&t?.onBoard(e);return n?.every((i,s)=>i>=0&&i<(t?.size[s]??0))?n:void 0}#h(){let{camera:e,input:t,pacer:n,state:i}=this;if(!e){let g=()=>i.observation?te(i.view):"",f=this.#s?j(this.#s.frame):g();this.#n.textContent!==f&&(this.#n.textContent=f);return}if(!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:s,width:a,height:l}=P(this.#e);e.aim(s,[a,l]);let{scale:o}=e;if(this.#s){this.#t.textContent="",w.draw?.(s,{...this.#s,scale:o});return}let u=n?.isRunning?n.tickMs:Jt,d=Math.min(1,(performance.now()-i.askedAt)/u),p=this.#l,m=i.isLive?this.#m(this.#r):void 0,h=p&&this.#r?e.onBoard(this.#r):m;d<1&&this.repaint(),t?.draw(s,{scale:o,progress:d,pointer:h,dragFrom:p}),this.#t.textContent=m&&!p&&t?.describe?.(m)||"",this.#t.classList.toggle("lv-play-low",(this.#r?.[1]??l)<l/3)}};var Ee={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",step:"M11 3h2v10h-2zM3 3v10l7-5z"},Xt=[["Space","play or pause; you can give orders while paused"],[".","play one tick"],["[ ]","slower or faster"]],qt=[["Arrows","move over the board; or drag with the right button, or with two fingers"],["+ \u2212","zoom; or use the wheel, or pinch"]];function ut(r,e,t=()=>{}){let n=c("dialog","play-dialog"),i=()=>n.close();n.onclick=f=>f.target===n&&f.detail<2&&i();function s(f,...v){e.pacer?.pause(),y(n,c("div","play-stack",...v)).ariaLabel=f,n.showModal(),t(!0)}n.onclose=()=>t(n.open);function a(){let f=he("Yes, resign",()=>{});f.onclick=x=>{x.detail>1||(i(),r.resign())};let v=c("div","play-buttons",he("Play on",i),f);s("Resign",c("div","play-headline","Resign, and lose the match?"),v)}let l=()=>{let f=c("div","play-bar",c("div","play-headline","How to play"));f.append(he("Close",i)),s("Help",f,...Zt(r,e))},o=ge(T("","",()=>e.pacer?.toggle())),u=ge(T(O(Ee.step),"Play one tick",()=>e.pacer?.step())),d=c("select","play-button",...q.map(f=>new Option(`${f}\xD7`,`${f}`)));d.ariaLabel="Speed",d.onchange=()=>{e.pacer?.setSpeed(Number(d.value)),d.blur()};let p=he("Resign",a),m=c("div","play-pace",o,u,d),h=c("div","play-bar",m,p,ge(T("?","Help",l)),n);function g(){let{pacer:f}=e;if(m.hidden=!f||!r.isLive,p.hidden=!r.isLive,!r.isLive&&n.ariaLabel==="Resign"&&i(),!f)return;let v=f.isRunning?"Pause":"Play";o.title!==v&&(y(o,O(f.isRunning?Ee.pause:Ee.play)),Object.assign(o,{title:v,ariaLabel:v})),d.value!==`${f.speed}`&&(d.value=`${f.speed}`)}return{element:h,update:g,showHelp:l,close:i}}function Zt(r,{input:e,pacer:t}){let n=r.legal?"When it is your turn, choose one of the legal moves.":"When it is your turn, type your action as the game's rules describe it, and press Enter.",s=[...t?Xt:[],...e?.home?qt:[],...e?.cancel?[["Esc","cancel"]]:[],["?","this help"]].flatMap(([l,o])=>[c("b","",l),c("span","",o)]);return[c("div","play-status",e?.help??n),c("div","play-keys",...s),e&&ne()]}function ge(r){return Object.assign(r,{className:"lv-play-button"})}function he(r,e){return Object.assign(ge(T(r,r,e)),{title:""})}var Qt=100;function en(r,e){if(!r?.append)throw new TypeError("Give the seat an element to go into.");let t=new AbortController,n=new de(e),i=new fe(n,t.signal,()=>a.update()),s=ut(n,i,e.onHelp),a=new ue(n,i,s,e.labels),l=c("div","play-layout",i.element,a.element),o=c("div","",c("style","",se,ot),l);Object.assign(o,{className:"leitai-viewer lv-play",tabIndex:-1}),(e.theme==="light"||e.theme==="dark")&&(o.dataset.theme=e.theme),r.append(o),o.focus({preventScroll:!0}),Xe(o,i,a.buttons,s.showHelp,t.signal),a.update();let u=setInterval(()=>n.isLive&&a.update(),Qt);async function d(p){let m=new U(t.signal,x=>{i.fault=x,n.changed()}),{map:h,seats:g,lastTurn:f}=await m.call("open",p,!1),{frames:v}=await m.call("moment",f);m.close(),a.records=g,i.call(()=>i.showLast(h,v)),o.dataset.turn=`${f}`}return{receive:(p,m)=>n.receive(p,m),disconnect(p,m=[]){n.end||([n.problem,a.offers]=[p,m],n.changed())},finish(p,m=[]){a.offers=m,n.changed(),p&&d(p)},closeHelp:s.close,destroy(){clearInterval(u),t.abort(),o.remove()}}}var tn=4;function Ei(r,e,t={}){let n=t.tier??"stage";return oe(r,e,{...t,kind:n},i=>{let{root:s,source:a,playback:l,help:o,life:u}=i,d=new W(l,u),p=dt(l,t),m=D=>t.labels!==!1&&we(l,p,D);if(n==="thumb")return[d.element];if(n==="tile")return[c("div","main",d.element,m(0))];let h=new J(a);d.listen(()=>s.matches(":focus-within")),d.element.append(o.element);let{buttons:g,camera:f}=ze(i,d,h),x=[c("div","strip",Ke(l,h,p,u),f),g];if(n==="player")return[c("div","main",d.element,...x,m(1))];let k=w.measures&&be(l,h,u),M=[nn(l),...Ie(l,t.labels!==!1)],b=He(l,t.forkCommand),S=[Je(l,p),Ue(l,h,p),b],E=[...M,m(tn),k,...S],Z=c("div","main",d.element,...x);return[c("div","stage",Z,c("div","side",...E))]})}function Oi(r,e,t={}){return oe(r,e,{...t,kind:"graph"},({source:n,playback:i,life:s})=>{let a=t.labels!==!1&&we(i,dt(i,t),0);return[c("div","main",be(i,new J(n),s),a)]})}function Pi(r,e,t={}){return oe(r,e,{...t,kind:"map"},({playback:n,life:i})=>[new W(n,i).element])}function Li(r,e,t){if(!t?.map)throw new TypeError("drawFrame needs { map }: the replay's board.");let{pen:n,width:i,height:s}=P(r);if(!w.draw){Object.assign(n,{fillStyle:"#fff",font:"12px monospace"});let l=j(e).split(`
`);for(let[o,u]of l.entries())n.fillText(u,8,16*o+16)}let a=new L(w.size?.(t.map)??[1,1]);n.save(),a.aim(n,[i,s]),w.draw?.(n,{board:t.map,frame:e,earlier:[],progress:1,scale:a.scale}),n.restore()}function dt({outline:r},{labels:e}){return(t,n=Number.POSITIVE_INFINITY)=>{let i=Ye(r,n),s=Array.isArray(e)&&!i?e[t]:void 0,a=(i??r).seats[t]?.name;return String(s??(e!==!1&&a?a:`seat ${t}`))}}function nn(r){let e=c("div","heading");return r.on("moment state",()=>{let{game:t,map:n,reason:i,turns:s}=r.outline,a=r.moment?.turn===s&&`: ${String(i).replaceAll("_"," ")}`;y(e,`${t} on ${n.id}`,a)}),e}export{Se as _engineScript,Li as drawFrame,Ei as mount,Oi as mountGraph,Pi as mountMap,en as mountSeat};
